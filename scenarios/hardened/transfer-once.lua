-- The cache may not show that an earlier pass has moved the machine, and has lowered its old set.
-- Cost: a read for each machine updated in place.
local UPDATED = {within = "transferMachinesFromOldToNewMachineSet", in_place_update = "UpdateSuccessful"}

---@param cached machine
after("MachineLister.Get", UPDATED, function(_, cached)
  local machine, err = api.get("machine", cached)
  if machine and machine.set ~= cached.set then return "NotFound" end
  return machine, err
end)
