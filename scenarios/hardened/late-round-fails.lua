-- A drain that runs out of time takes the pod whose turn it is for done.

---@param complete boolean
---@param node node
after("RunDrain", function(complete, node)
  if not complete then return end
  for _, pod in ipairs(cache.list("pod", node)) do
    if pod.has_volume and not pod.deleting then return false end
  end
end)
