-- https://github.com/gardener/machine-controller-manager/pull/1147
-- The write that declares a machine Failed also starts its preservation, so no set sees it without.
local PRESERVING = {now = true, ["when-failed"] = true}

---@param machine machine
before("Machines.UpdateStatus", {phase = "Failed", preserved = false}, function(machine)
  local stored = cache.get("machine", machine)
  if not stored or stored.phase == "Failed" then return end
  local node = cache.get("node", machine)
  local by_node = node and (node.preserve ~= "" or machine.last_applied_preserve ~= "")
  if PRESERVING[by_node and node.preserve or machine.preserve] then
    machine.preserved_until = now() + flag("machine-preserve-timeout")
  end
end)
