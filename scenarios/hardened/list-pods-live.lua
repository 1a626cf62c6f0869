-- The cache may lack a pod that was bound just before the cordon.

---@param node node
instead("getPodsForDeletion", function(node)
  return api.list("pod", node)
end)
