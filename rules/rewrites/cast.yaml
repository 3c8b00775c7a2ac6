rewrites:
  select-not-cast:
    title: Turn BOOL into numbers with a select
    changes: model
    explanation: The delegate leaves SELECT_V2 to TFLite, so the model loads, at the price of one fallback.
    snippets:
      - label: TensorFlow
        code: |
          # was: tf.cast(condition, tf.float32)
          mask = tf.where(condition, 1.0, 0.0)

  compare-not-cast:
    title: Compare with zero in place of a cast to BOOL
    changes: model
    explanation: The comparison is true for negative numbers and fractions too.
    snippets:
      - label: TensorFlow
        code: |
          # was: tf.cast(x, tf.bool)
          mask = tf.not_equal(x, tf.zeros([1] * x.shape.rank, x.dtype))

  no-plain-uint8:
    title: Keep unquantized UINT8 out of the model
    changes: model
    explanation: Compute in INT32 or float, and narrow the result to UINT8 in the application.
    snippets:
      - label: TensorFlow
        code: |
          # was: tf.cast(image, tf.uint8)
          pixels = tf.cast(tf.clip_by_value(image, 0.0, 255.0), tf.int32)
