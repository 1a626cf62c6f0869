-- The drain controller acts on a live read, and reports a drain complete only if it still holds.
-- Cost: a read in each sync of a drain, and a list at its end.

---@param cached node
after("NodeLister.Get", {within = "syncNode"}, function(_, cached)
  if cached.drain_requested ~= cached.drain_applied
    or cached.drain_requested_config ~= cached.drain_applied_config then
    return api.get("node", cached)
  end
end)

-- Unlike the patch, an update conflicts with any change since the node was read.
---@param node node
instead("Nodes.Patch", {within = "setNodeAnnotations", drain_applied = "drain"}, function(node)
  local pods, err = api.list("pod", node)
  if not pods then return err end
  local drained = node.unschedulable
  for _, pod in ipairs(pods) do
    drained = drained and pod.daemon_set
  end
  if drained then return api.update(node) end
  requeue(node, "5s")
end)
