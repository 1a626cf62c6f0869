-- `kubectl uncordon` does not lift a taint, so a node stays closed for as long as it is drained.
-- Cost: two requests a deletion. A node being updated in place no longer shows as cordoned.
local DRAINING = "node.machine.sapcloud.io/draining"

---@param object machine|node
---@return Error|"OK"
local function close(object)
  local node, err = api.get("node", object)
  if node and set_taint(node, DRAINING, true) then err = api.update(node) end
  return done(err ~= "NotFound" and err or nil)
end

---@param err Error?
---@param machine machine
after("UpdateNodeTerminationCondition", function(err, machine)
  if not err then return close(machine) end
end)

-- An in-place update neither cordons nor uncordons, and so leaves a user's cordon alone.
instead("cordonNode", {within = "drainNodeForInPlace"}, close)

---@param node node
local function reopen(node)
  set_taint(node, DRAINING, false)
end

for _, caller in ipairs({"transferMachinesFromOldToNewMachineSet", "syncMachineSets"}) do
  instead("uncordonNodeIfCordoned", {within = caller}, function() return false end)
  before("Nodes.Update", {within = caller}, reopen)
end
