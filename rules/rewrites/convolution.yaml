# Advice about convolutions.

rewrites:
  split-groups:
    title: Give each group a convolution of its own
    changes: model
    explanation: >
      Arm NN has no grouped convolution. Split the channels, convolve each part and join the results. With one
      input channel in each group, use a depthwise convolution instead.
    snippets:
      - label: TensorFlow
        code: |
          # kernel is [height, width, channels // groups, filters]
          parts = zip(tf.split(x, groups, axis=3), tf.split(kernel, groups, axis=3))
          result = tf.concat([tf.nn.conv2d(part, weights, 1, "SAME") for part, weights in parts], axis=3)
