-- Without an annotation, a machine whose preservation has expired is auto-preserved anew.

---@param machine machine
before("Machines.Update", {within = "stopPreservationIfActive", phase = "Failed"}, function(machine)
  machine.preserve = "false"
end)
