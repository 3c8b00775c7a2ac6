# What the families slice, gather, pad, reduce and spatial have in common. Loads after _shared.yaml.

rules:
  - operators: [
      SLICE, STRIDED_SLICE, REVERSE_V2, GATHER, GATHER_ND, SCATTER_ND, PAD, PADV2, MIRROR_PAD, MEAN, SUM, REDUCE_MAX,
      REDUCE_MIN, REDUCE_PROD, ARG_MAX, ARG_MIN, RESIZE_BILINEAR, RESIZE_NEAREST_NEIGHBOR, SPACE_TO_DEPTH,
      DEPTH_TO_SPACE, SPACE_TO_BATCH_ND, BATCH_TO_SPACE_ND,
    ]
    cause: shape
    checks:
      - id: indexing-empty
        backends: [GpuAcc, CpuAcc]
        stage: validate
        effect: throw
        when: {zero_dimension_at: {of: [input, indices, updates, output]}}
        message: "Dimension index: {index} not specified. Tensor shape not inferred yet."
        why: The delegate takes a dimension of 0 for one whose size is unknown.
        source: armnn/src/armnn/Tensor.cpp
      - stage: optimize
        source: armnn/src/armnn/Layer.cpp
        checks:
          - id: gather-empty-constant
            operators: [GATHER, GATHER_ND]
            when: {empty_constant: {of: inputs}}
            message: Constant layer m_LayerOutput output shape can not have an unspecified dimension
            why: The delegate takes a dimension of 0 for one whose size is unknown.
            source: armnn/src/armnn/layers/ConstantLayer.cpp
          - id: indexing-scalar-not-inferred
            when:
              all:
                - not: {switch_on: {name: infer-output-shape}}
                - not: {operator_is: {types: [STRIDED_SLICE, SCATTER_ND]}}
                - scalar: {of: output}
            message: Dimensionality can not be NotSpecified while using ShapeInferenceMethod::ValidateOnly
            why: The support check lets an output without dimensions through, and the optimizer then stops on it.
            rewrites: keep-a-dimension
          - id: indexing-empty-not-inferred
            when: {all: [{not: {switch_on: {name: infer-output-shape}}}, {empty: {of: output}}]}
            message: Unspecified dimension while using ShapeInferenceMethod::ValidateOnly
            why: The support check lets a dimension of 0 through, and the optimizer takes it for an unknown size.
          - id: indexing-uint8-without-scale
            when: layer_output_unscaled_uint8
            message: Failed to assign a backend to each layer
            why: Arm NN takes every UINT8 tensor for a quantized one, and its optimizer refuses a scale of 0.
            source: armnn/src/armnn/Network.cpp
            cause: quantization
            rewrites: no-plain-uint8
