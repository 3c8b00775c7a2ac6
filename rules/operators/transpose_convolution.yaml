operators:
  TRANSPOSE_CONV: {label: TRANSPOSE_CONV2D, inputs: [output_shape, weights, input, bias]}

rules:
  - operators: TRANSPOSE_CONV
    checks:
      - id: transpose-conv-bias
        stage: visit
        fixed_in: "25.11"
        when: {input_count_not: {allowed: 3}}
        message: "TfLiteArmnnDelegate: Unexpected number of inputs ({count} != 3) in node #{node}"
        why: The fourth is its bias.
        source: armnn/delegate/classic/src/Convolution.hpp
        cause: parameter
        rewrites: separate-bias
