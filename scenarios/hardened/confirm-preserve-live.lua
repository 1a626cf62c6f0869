-- A set spares a Failed machine until its expiry, and reads the Node live before deleting any other.
-- Cost: a read for each Failed machine. Removing an annotation frees a machine only once the
-- provider has seen that.
local PRESERVING = {now = true, ["when-failed"] = true, ["auto-preserved"] = true}

---@param machine machine
---@param set machineset
instead("shouldFailedMachineBeTerminated", function(machine, set)
  if machine.preserved_until then return machine.preserved_until <= now() end
  if not machine.has_node then return not PRESERVING[machine.preserve] end

  local node, err = api.get("node", machine)
  if err and err ~= "NotFound" then
    requeue(set, "5s")
    return false
  end
  local by_node = node and (node.preserve ~= "" or machine.last_applied_preserve ~= "")
  return not PRESERVING[by_node and node.preserve or machine.preserve]
end)
