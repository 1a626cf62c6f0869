-- Upstream queues a node again after a failed eviction, but not after a failed cordon.

---@param err Error?
---@param node node
after("cordonOrUncordonNode", {drain_requested = "drain"}, function(err, node)
  if err then requeue(node, "1m") end
end)
