-- The node's condition goes on saying that it is drained, so a second failure drains nothing.
-- Cost: two requests a recovery.

---@param err Error?
---@param machine machine
after("preserveMachine", {phase = "Running", ["node.preserved_drain"] = "drained"}, function(err, machine)
  if err then return end
  local node, failure = api.get("node", machine)
  if not node then return failure end
  node.preserved_drain = nil
  return api.update_status(node)
end)
