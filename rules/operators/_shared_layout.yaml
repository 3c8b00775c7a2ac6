# What the families concatenation, pooling and reshape have in common. Loads after _shared.yaml.

rules:
  - cause: shape
    why: The delegate takes a dimension of 0 for one whose size is unknown.
    message: "Dimension index: {index} not specified. Tensor shape not inferred yet."
    source: armnn/src/armnn/Tensor.cpp
    effect: throw
    checks:
      - {id: layout-empty-input, operators: [SQUEEZE, EXPAND_DIMS, UNPACK, SPLIT, SPLIT_V], stage: visit,
         when: {zero_dimension_at: {of: input}}}
      - {id: layout-empty-tensor, stage: validate, backends: [GpuAcc, CpuAcc],
         operators: [RESHAPE, TRANSPOSE, TILE, PACK, AVERAGE_POOL_2D, MAX_POOL_2D, L2_POOL_2D],
         when: {zero_dimension_at: {of: [input, output]}}}

  - operators: [RESHAPE, SQUEEZE, EXPAND_DIMS, TRANSPOSE, SHAPE, FILL, TILE, CONCATENATION, PACK, UNPACK, SPLIT, SPLIT_V,
                AVERAGE_POOL_2D, MAX_POOL_2D, L2_POOL_2D]
    stage: optimize
    source: armnn/src/armnn/Layer.cpp
    cause: shape
    checks:
      - id: layout-empty-constant
        when: {empty_constant: {of: input}}
        message: Constant layer m_LayerOutput output shape can not have an unspecified dimension
        why: The delegate takes a dimension of 0 for one whose size is unknown.
        source: armnn/src/armnn/layers/ConstantLayer.cpp
      - id: layout-scalar-not-inferred
        operators: [RESHAPE, TRANSPOSE, FILL, UNPACK]
        when: {all: [{not: {switch_on: {name: infer-output-shape}}}, {scalar: {of: output}}]}
        message: Dimensionality can not be NotSpecified while using ShapeInferenceMethod::ValidateOnly
        why: The support check lets an output without dimensions through, and the optimizer then stops on it.
        rewrites: keep-a-dimension
      - id: layout-empty-not-inferred
        when: {all: [{not: {switch_on: {name: infer-output-shape}}}, {empty: {of: output}}]}
        message: Unspecified dimension while using ShapeInferenceMethod::ValidateOnly
        why: The support check lets a dimension of 0 through, and the optimizer takes it for an unknown size.
      - id: layout-empty-input-inferred
        operators: [TRANSPOSE, TILE, CONCATENATION, PACK]
        when: {zero_dimension_at: {of: input}}
        message: "Dimension index: ... not specified. Tensor shape not inferred yet."
        why: The delegate takes a dimension of 0 for one whose size is unknown, and cannot infer a shape from it.
      - id: pack-scalars-not-as-inferred
        operators: PACK
        when: {all: [{not: {switch_on: {name: allow-expanded-dims}}}, {scalar: {of: input}}]}
        message: "StackLayer: TensorShape set on OutputSlot[0] does not match the inferred shape"
        why: Arm NN gives each scalar the shape [1], so it expects a result with two dimensions.
        rewrites: concatenate-not-pack
      - {id: reshape-option-differs, operators: RESHAPE, when: reshape_target_not_output,
         message: "ReshapeLayer: TensorShape set on OutputSlot[0] does not match the inferred shape",
         why: "The delegate prefers the option new_shape to the shape tensor, and TFLite does the reverse."}
      - why: The delegate reads these INT64 values as if they were INT32.
        cause: data-type
        rewrites: narrow-int64
        checks:
          - {id: tile-int64-misread, operators: TILE, when: tile_output_not_as_inferred,
             message: "TileLayer: TensorShape set on OutputSlot[0] does not match the inferred shape"}
          - {id: split-int64-misread, operators: SPLIT_V, when: split_output_not_as_inferred,
             message: "SplitterLayer: TensorShape set on OutputSlot[...] does not match the inferred shape"}
      - id: layout-uint8-per-channel
        effect: assert
        when: {any: [{uint8_per_channel: {of: output}}, {all: [{constant: {of: input}}, {uint8_per_channel: {of: input}}]}]}
        message: "Assertion `!HasMultipleQuantizationScales()' failed."
        source: armnn/src/armnn/Tensor.cpp
        cause: quantization
      - id: layout-uint8-without-scale
        when: layer_output_unscaled_uint8
        message: Failed to assign a backend to each layer
        why: Arm NN takes every UINT8 tensor for a quantized one, and its optimizer refuses a scale of 0.
        source: armnn/src/armnn/Network.cpp
        cause: quantization
        rewrites: no-plain-uint8
