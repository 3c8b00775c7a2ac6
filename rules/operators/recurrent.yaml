operators:
  LSTM, UNIDIRECTIONAL_SEQUENCE_LSTM:
    inputs: [
      input, input_to_input_weights, input_to_forget_weights, input_to_cell_weights, input_to_output_weights,
      recurrent_to_input_weights, recurrent_to_forget_weights, recurrent_to_cell_weights, recurrent_to_output_weights,
      cell_to_input_weights, cell_to_forget_weights, cell_to_output_weights,
      input_gate_bias, forget_gate_bias, cell_bias, output_gate_bias, projection_weights, projection_bias,
      output_state, cell_state,
      input_layer_norm, forget_layer_norm, cell_layer_norm, output_layer_norm]

shared:
  - &parameters [
      input_to_input_weights, input_to_forget_weights, input_to_cell_weights, input_to_output_weights,
      recurrent_to_input_weights, recurrent_to_forget_weights, recurrent_to_cell_weights, recurrent_to_output_weights,
      cell_to_input_weights, cell_to_forget_weights, cell_to_output_weights,
      input_gate_bias, forget_gate_bias, cell_bias, output_gate_bias, projection_weights, projection_bias,
      input_layer_norm, forget_layer_norm, cell_layer_norm, output_layer_norm]

rules:
  - id: lstm-computed-weights
    operators: [LSTM, UNIDIRECTIONAL_SEQUENCE_LSTM]
    stage: visit
    effect: throw
    when: {not_constant: {of: *parameters}}
    message: Invalid attempt to construct ConstTensor from non-constant TensorInfo.
    source: armnn/delegate/classic/src/ClassicDelegateUtils.hpp
    cause: non-constant

  - operators: UNIDIRECTIONAL_SEQUENCE_LSTM
    stage: validate
    message: Unidirectional Sequence LSTM layer validate status failed.
    cause: data-type
    source: armnn/src/backends/neon/workloads/NeonUnidirectionalSequenceLstmFloatWorkload.cpp
    checks:
      - id: gpu-sequence-lstm-type
        backends: GpuAcc
        when: {type_not_in: {of: input, types: F32}}
      - id: sequence-lstm-hybrid
        backends: [GpuAcc, CpuAcc]
        when: {types_differ: {of: [input, input_to_forget_weights]}}
