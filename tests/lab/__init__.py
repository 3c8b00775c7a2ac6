"""Runs the real Arm NN TFLite delegate on an x86-64 Debian machine, under emulation."""
