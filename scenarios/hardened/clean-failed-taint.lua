-- A write that returned an error may have taken effect, and upstream cleans only the other nodes.
-- Cost: a read after a failed taint.
local HARD = "ToBeDeletedByClusterAutoscaler"

---@param err Error?
---@param sent node
after("Nodes.Update", {within = "AddTaints", taints = "has " .. HARD}, function(err, sent)
  if not err or err == "Conflict" then return end
  local node = api.get("node", sent)
  if not node or not set_taint(node, HARD, false) then return end
  if flag("cordon-node-before-terminating") then node.unschedulable = false end
  api.update(node)
end)
