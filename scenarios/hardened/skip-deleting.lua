-- A machine with a deletion time is no replica, even before its phase says Terminating.
after("manageReplicas", {deleting = true, phase = "!= Terminating"}, function()
  return false
end)
