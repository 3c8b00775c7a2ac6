operators:
  AVERAGE_POOL_2D, MAX_POOL_2D, L2_POOL_2D: {label: POOLING_2D, constants: input, activation: before}
