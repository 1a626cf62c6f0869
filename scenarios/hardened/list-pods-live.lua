-- The cache may lack a pod that was bound just before the cordon.
-- Cost: a list in each drain attempt.

---@param node node
instead("getPodsForDeletion", function(node)
  return api.list("pod", node)
end)
