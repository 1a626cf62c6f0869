-- Pods with volumes leave one at a time, even across a failed request or a restart.
-- Cost: a read after a failed eviction of a pod with a volume.

---Reads until there is an answer, or the drain's time is up.
---@param kind "pod"|"node"
---@param object Object
---@return Object?, Error?
local function insist(kind, object)
  local live, err = api.get(kind, object)
  while err and err ~= "NotFound" and err ~= "DeadlineExceeded" do
    sleep("5s")
    live, err = api.get(kind, object)
  end
  return live, err
end

-- A drain that was cut short may have left one on its way out.
---@param pods pod[]?
after("sortPodsByPriority", function(pods)
  if not pods then return end
  table.sort(pods, function(a, b) return a.deleting and not b.deleting end)
  return pods
end)

-- An eviction that returned an error may still have taken effect.
---@param err Error?
---@param pod pod
local function confirm(err, pod)
  if not err or err == "NotFound" or err == "TooManyRequests" then return end
  local live, failure = insist("pod", pod)
  if failure == "NotFound" or (live and live.deleting) then return done() end
end

after("Pods.Evict", {within = "evictPodsWithPVInternal"}, confirm)
after("Pods.Delete", {within = "evictPodsWithPVInternal"}, confirm)

---@param err Error?
---@param node node
after("Nodes.Get", {within = "waitForDetach"}, function(err, node)
  if err and err ~= "NotFound" then return insist("node", node) end
end)
