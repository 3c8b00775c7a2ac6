# TFLite itself, its other delegates, its Python package and benchmark_model. Read from tensorflow/lite.
signatures:
  - id: dynamic-tensor
    role: failure
    stage: prepare
    match: ["only supports static-sized tensors with a graph that has dynamic-sized tensors (tensor#{name:word} is",
            "only supports static-sized tensors with a graph that has dynamic"]
    cause: dynamic-shape
    title: "a dynamic tensor makes TFLite refuse the whole delegate"
    meaning: >-
      The size of one tensor is known only when the model runs, so TFLite never offers the delegate any node, and nothing
      falls back. Fixed input sizes are not always enough: the output of WHERE depends on the data, and so does a RESHAPE
      or FILL whose shape is computed.
    rewrites: [fixed-input-shape, mask-not-select, send-the-model]
  - id: unresolved-custom-op
    role: failure
    stage: prepare
    match: ["Encountered unresolved custom op: {layer:word}", "Didn't find custom op for name '{layer}'"]
    cause: operator
    title: "TFLite has no kernel for the custom operator {layer}"
    meaning: "This is TFLite's own error: the model would not run without Arm NN either."
    rewrites: [builtin-operators-only]
  - id: flex-missing
    role: failure
    stage: prepare
    match: ["Select TensorFlow op(s), included in the given model", "Regular TensorFlow ops are not supported by this interpreter",
            "Node number {} (Flex{}) failed to prepare", "Node number {} (TfLiteFlexDelegate) failed to prepare", "Op type not registered"]
    cause: operator
    title: "the model needs TensorFlow (Flex) operators that this interpreter cannot provide"
    meaning: "This is TFLite's own error: the model would not run without Arm NN either."
    rewrites: [builtin-operators-only]
  - id: runtime-too-old
    role: failure
    match: ["Didn't find op for builtin opcode '{layer}'", "Op builtin_code out of range"]
    cause: setup
    title: "this TFLite runtime is too old for {layer} in the model"
    meaning: "The model was converted with a newer TensorFlow than the runtime that opens it. Arm NN is not involved."
    rewrites: [match-versions]
  - id: model-unreadable
    role: failure
    match: ["Model provided has model identifier", "The model is not a valid Flatbuffer", "Could not open '{}'",
            "Failed to mmap model", "Buffer doesn't conform to the expected Tensorflow Lite", "Cannot find the file (",
            "Failed to parse graph file", "Failed to initialize model loader", "is not a regular file and cannot be loaded", "Mmap of '{}' failed",
            "Model provided is schema version", "armnn::FileNotFoundException", "Failed to parse protobuf file", "Failed to open graph file",
            "Model provided must have at least 7 bytes", "Buffer doesn't conform to the expected Armnn"]
    cause: setup
    title: "the model file cannot be read"
    meaning: "It is missing, cut short or not a TFLite model. Check its path and size."
  - {id: model-not-loaded, role: symptom, match: ["Failed to load model from file: {reason}", "Failed to load model: {reason}"]}
  - {id: model-not-opened, role: symptom, match: "Failed to load model", cause: setup, title: "the model file cannot be read",
     meaning: "Nothing else says why, so it is most likely missing or cut short. Check its path and size."}
  - id: invalid-quantization
    role: failure
    match: ["has invalid quantization parameters", "quantized_dimension must be in range"]
    cause: quantization
    title: "TFLite rejects a tensor's quantization parameters"
    meaning: "The file does not open, with or without Arm NN. Convert the model again with a current converter."
  - {id: node-not-prepared, role: symptom, speaker: TFLite,
     match: ["^{reason}Node number {} ({layer}) failed to prepare", "^{reason}Node {layer:word} (number {}) failed to prepare"],
     title: "{layer} fails to prepare", meaning: "TFLite stops while it sets this node up, and prints the node's own error first.",
     rewrites: [full-log]}
  - {id: node-not-invoked, role: warning, stage: run, speaker: TFLite,
     match: ["^{reason}Node number {} ({layer}) failed to invoke", "^{reason}Node {layer:word} (number {}) failed to invoke"],
     title: "{layer} fails when the model runs", meaning: "The model loaded. TFLite prints the node's own error first."}
  - id: kernel-check
    role: thrown
    speaker: TFLite
    match: ["lite/kernels/{}.cc:", "lite/kernels/{}.h:", "is unsupported by op"]
    title: "TFLite's own kernel for {layer} refuses its operands"
    meaning: "This is not Arm NN: the node would fail without any delegate. Check the input's shape and type, and the runtime's version."
    rewrites: [match-versions, send-the-model]
  - id: wrong-input
    role: warning
    stage: run
    match: "Cannot set tensor: {reason}"
    cause: setup
    title: "the application's input does not have the model's shape or type"
    meaning: "The model loaded. get_input_details() gives the shape and type that set_tensor() needs."
  - id: graph-immutable
    role: failure
    stage: prepare
    match: "is disallowed when graph is immutable"
    cause: setup
    title: "the graph is changed after a delegate has been applied"
    meaning: "A delegate for static shapes freezes the graph. Resize inputs first, and apply Arm NN before any other delegate."
  - {id: nodes-replaced, role: info, match: "node(s) with delegate ({name}) node, yielding",
     meaning: "TFLite hands nodes to {name}. Their partitions are still to be built."}
  - {id: tflite-progress, role: info,
     match: ["Initialized TensorFlow Lite runtime", "Created TensorFlow Lite", "nodes delegated out of", "^Loaded model",
             "delegate created.$", "Restored original execution plan"]}
  - id: default-delegate-dropped
    role: note
    match: "Ignoring failed application of the default"
    title: "TFLite goes on without its default delegate"
    meaning: "That is XNNPACK, not Arm NN. The model is left to TFLite's own kernels."

  # Other delegates. TFLite undoes one that fails, and the application can go on without it.
  - id: other-delegate-fails
    role: warning
    stage: prepare
    speaker: another delegate
    match: ["Node number {} (TfLiteGpuDelegate{}) failed to prepare", "TfLiteGpuDelegate Init: {reason}", "TfLiteGpuDelegate Prepare: {reason}",
            "Node number {} (TfLiteMetalDelegate) failed to prepare", "TfLiteMetalDelegate Prepare: {reason}"]
    title: "TFLite's GPU delegate fails"
    meaning: "This is not Arm NN. TFLite undoes that delegate, and the application may carry on without it."
  - {id: gpu-delegate-not-invoked, role: warning, stage: run, speaker: another delegate, match: "TfLiteGpuDelegate Invoke: {reason}",
     title: "TFLite's GPU delegate fails when the model runs", meaning: "This is not Arm NN. The model had loaded."}
  - id: nnapi-fails
    role: warning
    stage: prepare
    speaker: another delegate
    match: ["Node number {} (TfLiteNnapiDelegate) failed to prepare", "NN API returned error {reason}"]
    title: "TFLite's NNAPI delegate fails"
    meaning: "The error comes from the device's NNAPI driver. TFLite undoes that delegate, and the application may carry on without it."
  - id: vx-fails
    role: warning
    match: ["Failed to verify graph", "Create tensor fail", "Setup node[{}] {layer:word} fail", "vsi_nn_VerifyGraph return with ret = -"]
    cause: driver
    title: "the VX delegate's NPU driver cannot compile the graph"
    meaning: "This is VeriSilicon's TIM-VX, not Arm NN. It compiles at the first inference, and stops at {layer}. VSI_NN_LOG_LEVEL=5 shows more."
  - id: accelerator-not-invoked
    role: warning
    stage: run
    match: ["Node number {} ({layer}) failed to invoke", "Node {layer:word} (number {}) failed to invoke"]
    when: {layer: [neutron, ethos, edgetpu, hexagon, qnn, neuron, nnapi]}
    cause: driver
    title: "another accelerator ({layer}) fails when the model runs"
    meaning: "This is not Arm NN. The model had loaded, and that accelerator's driver prints its own error first."
  - id: onnx-runtime-node
    role: warning
    stage: run
    speaker: ONNX Runtime
    match: "Non-zero status code returned while running {layer:word} node. {}Status Message: {reason}"
    title: "ONNX Runtime's {layer} node fails when the model runs"
    meaning: "The model had loaded. Run it on the CPU execution provider alone to see whether Arm NN has a part in it."
  - id: hexagon-fails
    role: warning
    stage: prepare
    match: ["Node number {} (TfLiteHexagonDelegate) failed to prepare", "Failed to fetch Hexagon NN version", "Hexagon Delegate is not supported"]
    cause: driver
    title: "TFLite's Hexagon delegate cannot use the DSP"
    meaning: "This is not Arm NN. TFLite undoes that delegate, and the application may carry on without it."
  - id: xnnpack-fails
    role: warning
    stage: prepare
    match: ["Node number {} (TfLiteXNNPackDelegate) failed to prepare", "failed to create XNNPACK runtime", "failed to reshape XNNPACK runtime"]
    title: "TFLite's XNNPACK delegate fails"
    meaning: "This is not Arm NN. TFLite undoes that delegate, and the application may carry on without it."
  - id: other-delegate-objects
    role: warning
    speaker: another delegate
    match: ["^unsupported {reason} in {layer:word} node #", "^unexpected {reason} in {layer:word} node #", "^invalid {reason} in {layer:word} node #",
            "Operator {layer:word} (v{}) refused by NNAPI delegate: {reason}", "NNAPI does not support {reason}", "NNAPI doesn't support {reason}",
            "NN_RET_CHECK failed {}Unsupported {reason} for {layer:word} op", "NN_RET_CHECK failed {}Unsupported {reason} for operation {layer:word}"]
    cause: parameter
    title: "another delegate refuses {layer}"
    meaning: "This message is from the XNNPACK or NNAPI delegate, not from Arm NN. Such nodes run on TFLite's own kernels."
  - id: gpu-delegate-no-opencl
    role: note
    match: ["Can not open OpenCL library on this device", "Falling back to OpenGL"]
    cause: driver
    title: "TFLite's GPU delegate cannot use OpenCL, and tries OpenGL"
    meaning: "This is not Arm NN, but GpuAcc needs the same OpenCL library."
  - {id: gpu-delegate-empty, role: note, match: "Created 0 GPU delegate kernels", title: "TFLite's GPU delegate takes no node",
     meaning: "This is not Arm NN. Any reason is on the lines before."}
  - {id: gpu-delegate-ready, role: loaded, match: "Created {name:word} GPU delegate kernels",
     when: {name: ["1", "2", "3", "4", "5", "6", "7", "8", "9"]}, meaning: "TFLite's GPU delegate has been applied."}
  - {id: gpu-delegate-splits, role: info, match: "operations will run on the GPU, and the remaining",
     meaning: "TFLite's GPU delegate takes part of the model."}
  - id: other-delegate-declines
    role: warning
    stage: validate
    speaker: another delegate
    match: ["operations are not supported by GPU delegate: {layer:word}: {reason}", "^{layer:word}: Operation is not supported", "^CUSTOM {layer:word}: {}", "^DELEGATE {layer:word}: {}",
            "^{layer:word}: OP is supported, but", "^{layer:word}: Max version supported",
            "failed to delegate {layer:word} node #", "operations are not supported by GPU delegate",
            "Fallback unsupported op", "Validation failed for operation {layer:word}"]
    cause: operator
    title: "another delegate leaves {layer} to TFLite"
    meaning: "This message is from the XNNPACK, GPU, NNAPI or VX delegate, not from Arm NN. Such nodes run on TFLite's own kernels."

  # Python.
  - {id: python-applies, role: applying, tool: Python, match: "ModifyGraphWithDelegate(",
     meaning: "The exception was raised while the delegate was being applied to the model."}
  - {id: python-traceback, role: info, tool: Python, match: ["Traceback (most recent call last)", '^File "{}", line']}
  - {id: python-error, role: exception, tool: Python,
     match: ["^RuntimeError$", "^RuntimeError: {reason}", "^An error occurred:$", "^ValueError: {reason}", "^OSError: {reason}",
             "^ImportError: {reason}"],
     meaning: "The exception that the application sees. Its text is often empty or garbled."}
  - {id: pyarmnn-raises, role: exception, tool: Python, meaning: "The exception was raised in this call to Arm NN.",
     match: ["^return _pyarmnn.Optimize(", "^return _pyarmnn{}_CreateNetworkFrom", "^return _pyarmnn.IRuntime_LoadNetwork("]}
  - {id: java-error, role: symptom, stage: prepare, meaning: "The delegate could not be applied to the model.",
     match: ["Internal error: Failed to apply delegate: {reason}", "Internal error: Error applying delegate: {reason}",
             "Internal error: Cannot create interpreter: {reason}", "Unexpected failure when preparing tensor allocations: {reason}"]}
  - {id: java-frame, role: info, match: ["^at org.", "^at com.", "^at android.", "^at java.", "^at dalvik.", "^at androidx.", "^at kotlin"]}
  - id: gpu-delegate-needs-opencl
    role: failure
    stage: prepare
    match: "Failed to apply delegate: OpenCL library not loaded"
    cause: driver
    title: "TFLite's GPU delegate finds no OpenCL library, and cannot be applied"
    meaning: "This is not Arm NN, but GpuAcc needs the same library."
    rewrites: [declare-native-library]
  - id: delegate-not-loaded
    role: symptom
    tool: Python
    match: "Failed to load delegate from {name:word}"
    cause: setup
    title: "the delegate {name} could not be created"
    meaning: "The library was opened but returned no delegate. The usual causes are a bad option or no usable backend."
    rewrites: [correct-options, enable-backend, full-log]
  - id: python-exit
    role: noise
    tool: Python
    match: ["object has no attribute 'c_void_p'", "Exception ignored in: <function Delegate.", "object has no attribute '_library'"]
    cause: setup
    title: "the error in Delegate.__del__ (c_void_p or _library) is noise"
    meaning: "Python prints it while it cleans up the delegate, after everything else has happened. It is never the cause."

  # benchmark_model.
  - {id: benchmark-command, role: command, tool: benchmark_model,
     match: ['benchmark_model --', 'benchmark_model \$', 'benchmark_model {}--external_delegate_options=']}
  - {id: benchmark-starts, role: start, tool: benchmark_model, match: ["^STARTING!", ": STARTING!"]}
  - id: benchmark-other-not-applied
    role: symptom
    stage: prepare
    tool: benchmark_model
    match: "Failed to apply {name:word} delegate"
    when: {name: [XNNPACK, GPU, NNAPI, Hexagon]}
    title: "TFLite's {name} delegate cannot be applied"
    meaning: >-
      This is not Arm NN, and the line gives no reason. A dynamic tensor in the model is a known silent cause. To test
      Arm NN alone, pass --use_xnnpack=false.
    rewrites: [send-the-model]
  - {id: benchmark-not-applied, role: symptom, stage: prepare, tool: benchmark_model, match: "Failed to apply {name:word} delegate",
     meaning: "The {name} delegate could not be applied to the model. This line never says why."}
  - {id: benchmark-failed, role: symptom, tool: benchmark_model, match: ["Benchmarking failed", "Failed to allocate tensors",
     "Failed to initialize the interpreter", "Failed to construct interpreter", "Disallowed CPU fallback detected"],
     meaning: "The result of an earlier error."}
  - {id: benchmark-applied, role: loaded, tool: benchmark_model, meaning: "The model has loaded.",
     match: ["delegate, and the model graph will be", "Initialized session in"]}
  - {id: benchmark-unused, role: loaded, tool: benchmark_model, match: "delegate is explicitly applied",
     meaning: "The model has loaded, but the delegate took none of its nodes."}
  - {id: benchmark-timings, role: ran, tool: benchmark_model, match: ["Inference timings in us:", "^count={} first={} curr="], meaning: "The model has run."}
