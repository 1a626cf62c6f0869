-- Either the machine is preserved with its VM, or its set deletes it and the node is drained first.
after("checkMachineClass", {phase = "Failed"}, function()
  return false
end)
