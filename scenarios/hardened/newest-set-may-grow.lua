-- A rollback makes an old set the newest again, and upstream leaves it labelled scale-up-disabled.

---@param set machineset
after("SetNewMachineSetAnnotations", {scale_up_disabled = true}, function(_, set)
  set.scale_up_disabled = false
end)
