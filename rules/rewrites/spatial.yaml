rewrites:
  dilate-in-two-dimensions:
    title: Write the dilated convolution in two dimensions
    changes: model
    explanation: With an axis of size 1 added, the tensors around the convolution have the four dimensions that GpuAcc
      expects.
    snippets:
      - label: Keras
        code: |
          # was: Conv1D(64, 3, dilation_rate=2)(x)
          wide = keras.layers.Reshape((1, length, channels))(x)
          y = keras.layers.Reshape((-1, 64))(keras.layers.Conv2D(64, (1, 3), dilation_rate=(1, 2))(wide))
