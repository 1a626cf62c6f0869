-- An in-place update would wipe the machine's expiry time, and change what is kept for diagnosis.
-- Cost: the update does not end while a machine is preserved.
after("getMachinesForDrain", {["machine.preserved"] = true}, function()
  return false
end)
