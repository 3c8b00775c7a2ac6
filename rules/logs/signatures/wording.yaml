# For a {reason} that reasons.yaml lacks: single words that suggest its cause. The first that matches wins,
# and the finding is marked unconfirmed.
hints:
  # Where the words say nothing, the reader asks again with the function that raised the message, or its empty reason.
  - id: raised-while-binding
    match: ["^at function GetBindingInfo", "^at function GetNetwork", "^at function EnqueueWorkload", "^at function CreateNetworkFrom{}File",
            "^at function LoadModelFrom", "^at function LoadGraphFromBinary", "^at function SetupOutputLayers", "^at function SetupInputLayers"]
    cause: setup
    title: "Arm NN cannot use the file or the names that it is given"
    meaning: "Check that the file is whole and in the format that was named, and the names of its inputs and outputs."
  - id: raised-by-an-operator
    match: ["^at function Parse", "^at function validate"]
    cause: parameter
    title: "this form of the operator is refused"
    meaning: "The message comes from the operator's own checks, so the operator exists and its operands or options are at fault."
    rewrites: [send-the-model, try-newer-release]
  - id: constant-without-reason
    match: "^(reason: )"
    when: {layer: [constant]}
    cause: data-type
    title: "a constant's type is refused"
    meaning: "{backend} gives no reason, but it judges a constant by its type alone. The layer has {types}."
    rewrites: [list-more-backends, try-newer-release]
  - id: layer-without-reason
    match: "^(reason: )"
    cause: operator
    title: "{backend} seems not to have {layer}"
    meaning: "CpuAcc and GpuAcc give no reason when they do not implement a layer, or that function of it, at all."
    rewrites: [list-more-backends, try-newer-release]

  - id: application-misuse
    match: ["Invalid (null)", "Invalid (empty)", "invalid (null) model", "Missing binary content", "model cannot be null", "invalid subgraph index",
            "LayerBindingId", "ImportedInput", "ImportedOutput", "async enabled", "with an id of", "Unknown NetworkId", "tensor data containers",
            "provided does not match network", "has incorrect size", "Output names are empty", "not have any outputs",
            "::Import", "attempting to import", "Allocator",
            "serialized", "Cannot open file", "Cannot map file", "does not exist", "could not be found", "file path", "tuned parameters file",
            "Number of input files", "Number of output files", "Number of input names", "binding found for layer", "layerBindingId not found",
            "could not be read from", "Failed to load TfLite model from", "Unable to create directory", "tensorHandle must not be NULL",
            "Permission denied", "Failed to open", "Unable to open", "Operator code {} is out of range"]
    cause: setup
    title: "Arm NN is given a file, id or buffer that it cannot use"
    meaning: "The fault seems to be in how Arm NN is called, not in the model's operators. Check each path, id and buffer."
  - id: backend-trouble
    match: ["IBackend factory", "No workload factory", "backend-specific optimizations", "DynamicBackend object", "BackendUnavailableException",
            "BackendCapabilityException", "Dynamic backends not supported", "CreateBackend error", "OpenHandle error"]
    cause: backend
    title: "a backend is missing or gives up"
    meaning: "Try each backend alone to see which one it is."
    rewrites: [enable-backend]
  - id: quantization-words
    match: ["QASYMM", "QSYMM", "QSymm", "with QAs", "qinfo", "gemmlowp", "GEMMLowp", "Scale value", "uantiz", "zero-point", "per-channel", "per channel"]
    cause: quantization
    title: "this quantization is not supported"
    meaning: "The message names a quantized type or a scale."
    rewrites: [list-more-backends]
  - id: device-words
    match: ["by the device", "for this device", "The extension cl_", "CLImage", "EGL", "MTLBuffer", "clEnq", "Shader"]
    cause: driver
    title: "the GPU or its driver lacks something that the kernel needs"
    meaning: "Another backend, or a newer driver, may not."
    rewrites: [check-gpu-driver]
  - id: element-type-words
    match: ["Int32", "Int64", "int64", "INT64", "int32", "INT32", "UINT8", "UInt8", "Signed32", "Signed64", "Boolean", "Float16", "FLOAT16", "F16",
            "F32", "FP16", "32-bit", "8bit", "Mixed precision", "Float32", "FLOAT32", "must be float", "dtype", "incorrect type", "compatible type", "ype mismatch"]
    when: {reason: [must, should, only, support, expect, mismatch, invalid, incorrect, compatible]}
    cause: data-type
    title: "a tensor's type is not the one that is needed"
    meaning: "The message names the types."
    rewrites: [send-the-model]
  - id: parameter-refused
    match: ["axis", "Axis", "PermutationVector", "stride", "dilation", "adding", "ctivation", "mask", "align_corners", "Stride can", "Stride entries",
            "Mask", "AlignCorners", "Dilation", "auto_pad", "attribute", "block_shape", "lock size", "Pooling region", "larger slice", "Dimension mapping",
            "Non-negative value", "Under/Overflow", "Begin-", "split", "multiples", "depth_multiplier must", "options->", "axes",
            "ayout", "NCHW", "NHWC", "lgorithm", "ethod", "CIFG", "eephole", "rojection", "threshold", "cannot be NULL", "ias", "roup", "half_pixel",
            "kernel size", "pool_size", "pad_", "Crops", "djoint", "non-negative", "Invalid value for", "norm_size", "epsilon", "beta", "act_info", "Strides", "olicy",
            "Epsilon", "Number of classes", "min cannot be greater than max"]
    cause: parameter
    title: "one of the operator's parameters is not supported"
    meaning: "The backend has {layer}, but not with this axis, stride, padding or activation."
    rewrites: [list-more-backends]
  - id: shape-refused
    match: ["shape", "Shape", "dimension", "roadcast", "number of elements", "Dimension", "rank", "elements", "dims", "size",
            "channel", "batch", "width", "height", "length", "Window extent", "views overlap", "1D", "1-D", "2D", "columns", "rows", "3D", "4D", "5D", "LayerValidationException"]
    cause: shape
    title: "the tensors' shapes are not supported"
    meaning: "Arm NN does not take this rank or combination of sizes for {layer}."
    rewrites: [send-the-model]
  - id: operation-missing
    match: ["Unimplemented", "unimplemented", "not implemented", "Unsupported {} operation", "Unsupported {} function", "Unsupported op",
            "Unknown {} operator", "Stand in layer", "StandIn", "ustom op", "Layer not supported", "Layer type {} not recognized", "ary operation unknown"]
    cause: operator
    title: "an operation is not implemented"
    meaning: "Another backend or a newer release may have it."
    rewrites: [list-more-backends, try-newer-release]
