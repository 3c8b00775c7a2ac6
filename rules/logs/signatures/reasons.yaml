# The {reason} inside a message: from Compute Library's validate(), layer support, queue descriptors and parsers.
# The first entry that matches wins, so the particular come before the general.
reasons:
  - id: non-constant-bias
    match: ["non constant bias", "non-constant bias", "Dynamic bias"]
    cause: non-constant
    title: "the bias is not a constant"
    meaning: >-
      CpuAcc and GpuAcc need a convolution's weights and bias to be constants. In a float16 model they come from DEQUANTIZE
      operators, and stop counting as constants when those fall back or land in another partition. GpuAcc's message says
      "depthwise" for any convolution.
    rewrites: [fold-constants]
  - id: non-constant-weights
    match: ["Dynamic weights are not supported", "non constant weights", "must be constant", "are_values_constant"]
    cause: non-constant
    title: "the weights are not constants"
    meaning: >-
      The backend needs the weights to be constants. In a float16 model they come from DEQUANTIZE operators, and stop
      counting as constants when those fall back or land in another partition.
    rewrites: [fold-constants]
  - id: non-constant-operand
    match: ["Not constant allocation type", "has 0 bytes. For tensor", "must be a constant", "is not constant", "not a constant",
            "should be constant", "read-only"]
    cause: non-constant
    title: "an operand that must be a constant is computed"
    meaning: "Arm NN reads weights, axes, sizes and paddings when it builds a layer. Here another operator produces one of them."
    rewrites: [fold-constants]
  - id: unknown-size
    match: ["Dynamic {} tensors are not supported", "Unspecified dimension while using", "dynamic tensor"]
    cause: dynamic-shape
    title: "a tensor's size is not known"
    meaning: "Arm NN needs every dimension before the model runs."
    rewrites: [fixed-input-shape, mask-not-select, try-shape-options]
  - id: scalar
    match: ["Dimensionality can not be NotSpecified", "unknown number of dimensions", "dimensionality is not specified"]
    cause: shape
    title: "a tensor is a scalar, or has no shape"
    meaning: "The delegate reads a tensor with no dimensions as one whose shape is not known."
    rewrites: [keep-a-dimension, try-shape-options]

  - id: hybrid-weights
    match: ["input & weight must have identical data types", "input and weights types mismatched", "input and weight types mismatched"]
    cause: quantization
    title: "the weights differ in type from the input (hybrid quantization)"
    meaning: >-
      Dynamic-range quantization stores 8-bit weights for float inputs, which Arm NN does not compute with. It is what
      Optimize.DEFAULT gives when the converter has no representative dataset.
    rewrites: [quantize-fully, dequantize-weights]
  - id: mixed-weight-types
    match: ["Tensors have different data types", "Input data type not compatible with Weights", "types are mismatched",
            "weights type not supported", "weights is not a supported type"]
    when: {layer: [conv, fully, matmul, lstm]}
    cause: quantization
    title: "the weights differ in type from the input"
    meaning: >-
      Most often this is hybrid (dynamic-range) quantization: 8-bit weights for float inputs. Otherwise the weights are
      quantized in a way, such as per channel, that this kernel lacks.
    rewrites: [quantize-fully, dequantize-weights]
  - id: bias-scale
    match: "quantization scale for bias"
    cause: quantization
    title: "the bias has the wrong quantization scale"
    meaning: "Arm NN requires it to be the product of the input's and the weights' scales."
    rewrites: [quantize-fully, try-newer-release]
  - id: quantized-kernel-missing
    match: "ITensor data type {dtype:word} not supported"
    when: {dtype: [qasymm, qsymm]}
    cause: quantization
    title: "there is no kernel for quantized {dtype} tensors"
    meaning: "The backend has {layer} for other types only."
    rewrites: [list-more-backends]
  - id: quantization-mismatch
    match: ["quantization", "Quantization", "quantized", "QAsymm", "For QSYMM", "For QASYMM"]
    cause: quantization
    title: "the backend does not take this quantization"
    meaning: "The kernel lacks this quantized type, or needs its tensors to share one scale and zero point."
    rewrites: [list-more-backends]

  - id: int64-kernel-missing
    match: ["ITensor data type {dtype:word} not supported", "[in] {dtype:word} ->"]
    when: {dtype: ["s64"]}
    cause: data-type
    title: "the tensors are INT64"
    meaning: "Compute Library has almost no 64-bit kernels (it calls the type S64). Models from PyTorch use INT64 for ids and indices."
    rewrites: [narrow-int64]
  - id: kernel-type-missing
    match: "ITensor data type {dtype:word} not supported"
    cause: data-type
    title: "there is no kernel for {dtype} tensors"
    meaning: "The backend has {layer} for other types only."
    rewrites: [list-more-backends]
  - id: type-unknown-to-library
    match: "Invalid data type"
    cause: data-type
    title: "Compute Library does not know a tensor's type, probably BOOL"
    meaning: "The support check throws, and the delegate catches it. The line says Error, but it stops nothing."
    rewrites: [send-the-model]
  - id: slice-type-refused-at-load
    match: "Tensor type is not supported"
    when: {layer: [StridedSlice]}
    cause: data-type
    title: "it slices an INT32, INT64 or BOOL tensor"
    meaning: "Compute Library takes any type here, but Arm NN allows only float and quantized ones. Turning INT64 into INT32 does not help."
    rewrites: [slice-without-strides, send-the-model]
  - id: type-refused-at-load
    match: "Tensor type is not supported"
    cause: data-type
    title: "its tensor type is refused at load"
    meaning: "For most layers that check allows only float and quantized types, so the tensor is INT32, INT64 or BOOL."
    rewrites: [send-the-model]
  - id: quantized-type-refused
    match: ["type not supported", "not a supported type"]
    when: {types: [qasymm, qsymm]}
    cause: quantization
    title: "{backend} does not take this quantized type"
    meaning: "{backend} refuses {layer} for {types}."
    rewrites: [list-more-backends]
  - id: type-refused
    match: ["type not supported", "not a supported type", "Unsupported DataType", "type is not supported", "data types", "data_types",
            "data type", "datatype", "types mismatch", "type mismatch", "types are mismatched", "ukernel == nullptr", "data_type()"]
    cause: data-type
    title: "a tensor's type is not supported"
    meaning: "The log does not say which type. INT64 and BOOL are the usual ones, then INT32."
    rewrites: [send-the-model]

  - id: unequal-ranks
    match: "must have the same number of dimensions in order to be broadcasted"
    cause: shape
    title: "its inputs have unequal ranks"
    meaning: "TFLite broadcasts the input of lower rank, and Arm NN does not. For comparisons, 24.05 puts this right."
    rewrites: [match-ranks, try-newer-release]
  - id: grouped-convolution
    match: ["weights->dimension(idx_channel)", "Group convolution", "num_groups"]
    cause: parameter
    title: "it is a grouped convolution"
    meaning: "The weights have fewer channels than the input. Arm NN has plain and depthwise convolutions only."
    rewrites: [send-the-model]
  - id: too-many-dimensions
    match: ["num_dimensions() > ", "MaxNumOfTensorDimensions", "rank greater than", "dimensions supported", "dimensions are supported",
            "up to {}-D", "bigger than {} dimensions", "size() > 4", "num_dimensions() - 1) >"]
    cause: shape
    title: "a tensor has too many dimensions"
    meaning: "Most kernels take up to four dimensions, and Arm NN's tensors have a limit of their own."
    rewrites: [at-most-four-dimensions]
  - id: operand-count-schema
    match: "inputs.size() = {} is not valid"
    when: {node: ["0"], reason: ["not in {}"]}
    cause: setup
    title: "the parser misreads an operator"
    meaning: >-
      It finds the wrong number of inputs. On a model's first operator that usually means a parser built with an older
      TFLite schema, which reads every operator as ADD. The log alone cannot prove it.
    rewrites: [match-versions, use-the-delegate]
  - id: operand-count
    match: ["Unexpected number of", "inputs.size() =", "outputs.size() ="]
    cause: parameter
    title: "the operator has an operand that Arm NN does not expect"
    meaning: "Newer converters add optional operands, such as the bias of TRANSPOSE_CONV."
    rewrites: [try-newer-release]
  - id: layer-not-implemented
    match: ["is not implemented", "Unsupported layer", "Operator not supported"]
    cause: operator
    title: "{backend} does not implement {layer}"
    meaning: "No change of type or shape helps. Another backend or a newer release may have it."
    rewrites: [list-more-backends, try-newer-release]
  - id: composite-refused
    match: "layer validate status failed"
    cause: parameter
    title: "one of the kernels that it is made of refuses its operands"
    meaning: "Arm NN builds {layer} from several kernels and hides their reasons. For an LSTM, 8-bit weights are the usual one."
    rewrites: [send-the-model]
  - id: gather-rank
    match: "Output must be an ("
    cause: shape
    title: "the output's rank is not the one that the delegate expects"
    meaning: "It reads a scalar index as if it had one dimension."
    rewrites: [keep-a-dimension]
  - id: parameter-refused
    match: ["axis", "Axis", "PermutationVector", "stride", "dilation", "adding", "ctivation", "mask", "align_corners"]
    cause: parameter
    title: "one of the operator's parameters is not supported"
    meaning: "The backend has {layer}, but not with this axis, stride, padding or activation."
    rewrites: [list-more-backends]
  - id: shape-refused
    match: ["shape", "Shape", "dimension", "roadcast", "number of elements"]
    cause: shape
    title: "the tensors' shapes are not supported"
    meaning: "Arm NN does not take this rank or combination of sizes for {layer}."
    rewrites: [send-the-model]
