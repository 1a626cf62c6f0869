-- The deletion flow will take this VM itself, once it has drained the node.
after("checkMachineClass", {deleting = true}, function()
  return false
end)
