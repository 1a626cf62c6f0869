-- A write that returned an error may have taken effect, and upstream cleans only the other nodes.
-- Cost: a read after a failed taint.
local HARD = "ToBeDeletedByClusterAutoscaler"

---@type table<string, boolean> by node
local was_cordoned = {}

---@param sent node
before("Nodes.Update", {within = "AddTaints"}, function(sent)
  was_cordoned[sent.name] = (cache.get("node", sent) or sent).unschedulable
end)

---@param err Error?
---@param sent node
after("Nodes.Update", {within = "AddTaints", taints = "has " .. HARD}, function(err, sent)
  if not err or err == "Conflict" then return end
  local node = api.get("node", sent)
  if not node or not set_taint(node, HARD, false) then return end
  node.unschedulable = node.unschedulable and was_cordoned[node.name]
  api.update(node)
end)
