operators:
  CONCATENATION: {inputs: [input*], constants: input, activation: before}
  PACK: {label: STACK, inputs: [input*], constants: input}
  UNPACK: {outputs: [output*], skip: scalar-output}
  SPLIT: {inputs: [axis, input], outputs: [output*]}
  SPLIT_V: {label: SPLIT, inputs: [input, sizes, axis], outputs: [output*], constants: input}
