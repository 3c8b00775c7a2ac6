operators:
  PAD, MIRROR_PAD: {label: PAD, inputs: [input, paddings]}
  PADV2: {label: PAD, inputs: [input, paddings, value]}

rules:
  - operators: [PAD, PADV2, MIRROR_PAD]
    source: armnn/delegate/classic/src/Pad.hpp
    checks:
      - id: pad-value-type
        operators: PADV2
        stage: visit
        when: {type_not_in: {of: value, types: [FLOAT32, UINT8, INT8]}}
        message: "Padding value datatype is not supported in operator #{code} node #{node}"
        cause: data-type

      - backends: [GpuAcc, CpuAcc]
        stage: validate
        effect: throw
        source: armnn/src/backends/aclCommon/ArmComputeTensorUtils.cpp
        cause: data-type
        checks:
          - {id: pad-int64, when: {type_in: {of: input, types: INT64}}, message: "Unsupported DataType: [14]"}
          - {id: pad-bool, when: {type_in: {of: input, types: BOOL}}, message: "Unsupported DataType: [1]"}

      - backends: CpuAcc
        stage: validate
        source: acl/src/runtime/NEON/functions/NEPadLayer.cpp
        checks:
          - {id: cpu-pad-int64-paddings, when: paddings_misread, message: Objects have different dimensions, cause: data-type}
          - {id: cpu-pad-types-differ, when: &types-differ {types_differ: {of: [input, output]}},
             message: Tensors have different data types, cause: quantization}
          - {id: cpu-pad-rank, operators: [PAD, PADV2], when: {rank_above: {of: input, limit: 4}}, cause: shape,
             message: Padding list bigger than 4 dimensions, source: acl/src/core/NEON/kernels/NEPadLayerKernel.cpp}
          - {id: cpu-mirror-pad-too-wide, operators: MIRROR_PAD, when: mirror_wider_than_input,
             message: "padding[i].{side} {comparison} input->dimension(i)", cause: parameter}

      - backends: GpuAcc
        stage: validate
        source: acl/src/core/CL/kernels/CLPadLayerKernel.cpp
        checks:
          - id: gpu-mirror-pad-rank
            operators: MIRROR_PAD
            when: {all: [{not: pads_nothing}, {rank_above: {of: input, limit: 3}}]}
            message: padding.size() > 3
            why: That rules out every batch of images.
            cause: shape
          - id: gpu-mirror-pad-too-wide
            operators: MIRROR_PAD
            when: mirror_wider_than_input
            message: "padding.at(i).{side} > (input->dimension(i) - is_reflect)"
            cause: parameter
          - {id: gpu-pad-types-differ, when: *types-differ, message: Tensors have different data types, cause: quantization}
          - id: gpu-pad-copy-requantizes
            when: {all: [pads_nothing, {quantized: {of: input}}, {quantization_differs: {of: [input, output]}}]}
            message: Tensors have different quantization information
            why: With nothing to pad it becomes a copy, which cannot change the scale.
            source: acl/src/gpu/cl/kernels/ClCopyKernel.cpp
            cause: quantization
          - {id: gpu-pad-int64-paddings, when: paddings_misread, message: Objects have different dimensions, cause: data-type}

      - id: ref-pad-type
        backends: CpuRef
        stage: validate
        when: {type_not_in: {of: input, types: [Float32, Float16, QAsymmS8, QAsymmU8, QSymmS16]}}
        message: "Reference pad: input is not a supported type."
        source: armnn/src/backends/reference/RefLayerSupport.cpp
        cause: data-type

      - id: pad-constant-input
        stage: optimize
        when: {constant: {of: input}}
        message: Input slot(s) 0 for Pad not connected to an output slot.
        why: The delegate makes no layer to hold a constant that is padded.
        cause: parameter
        rewrites: fold-constants
      - id: ref-pad-int64-paddings
        stage: optimize
        when: {all: [pad_not_as_inferred, paddings_misread]}
        message: "PadLayer: TensorShape set on OutputSlot[0] does not match the inferred shape"
        cause: data-type

      - operators: MIRROR_PAD
        backends: CpuAcc
        stage: load
        why: CpuAcc mirrors by concatenating slices, and does not check beforehand that it can do so on this axis.
        source: acl/src/runtime/NEON/functions/NEPadLayer.cpp
        checks:
          - id: cpu-mirror-pad-type
            when:
              any:
                - all: [{pads_axis: {from_end: 3}}, {type_not_in: {of: input, types: [QASYMM8, QASYMM8_SIGNED, F16, F32]}}]
                - all: [{pads_axis: {from_end: 4}}, {type_in: {of: input, types: [QSYMM16, QSYMM8_PER_CHANNEL]}}]
            message: Unsupported data type.
            cause: data-type
          - {id: cpu-mirror-pad-fifth-axis, when: {pads_axis: {from_end: 5}}, message: Axis not supported, cause: shape}

      - id: pad-value-unknown
        operators: PADV2
        stage: run
        when: {read_before_it_is_computed: {of: value}}
        message: ""
        why: The delegate reads it once, while loading, and always pads with what that memory held. It may also crash.
        cause: non-constant
        confirmed: false
