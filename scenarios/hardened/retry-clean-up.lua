-- Upstream ignores the clean-up's error, and only a restart looks at that node again.
-- Cost: the node counts as being deleted for as long as this takes.
local HARD = "ToBeDeletedByClusterAutoscaler"

---@param err Error?
---@param sent node
after("Nodes.Update", {within = "CleanTaints"}, function(err, sent)
  if not err or err == "Conflict" then return end
  for _ = 1, 120 do
    sleep("5s")
    local node
    node, err = api.get("node", sent)
    if node and set_taint(node, HARD, false) then
      node.unschedulable = node.unschedulable and sent.unschedulable
      err = api.update(node)
    end
    if not err or err == "NotFound" then return done() end
  end
end)
