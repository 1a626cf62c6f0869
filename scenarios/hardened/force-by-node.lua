-- A deleting Machine's copy of the conditions is never renewed, so the Node has the last word.

---@type number of the drain that is being planned
local timeout

---@param seconds number
after("getEffectiveDrainTimeout", function(seconds)
  timeout = seconds
end)

---@param force boolean
---@param machine machine
after("NewDrainOptions", {deleting = true, force_deletion = false}, function(force, machine)
  if not force or now() - machine.deleted_at > timeout then return end
  local node = cache.get("node", machine)
  if node and node.ready and not node.conditions.ReadonlyFilesystem then return false end
end)
