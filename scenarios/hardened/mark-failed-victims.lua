-- Upstream takes a Failed machine for gone, and prunes its name. Marking writes no status.

---@param machine machine
after("MachineLister.Get", {
  within = "updateMachineAndMachineDeploymentDeletionAnnotations", phase = "Failed", deleting = false,
}, function(_, machine)
  machine.phase = "Unknown"
  return machine
end)
