-- An in-place update would wipe the machine's expiry time, and change what is kept for diagnosis.
after("getMachinesForDrain", {["machine.preserved"] = true}, function()
  return false
end)
