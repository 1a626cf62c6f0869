-- https://github.com/gardener/machine-controller-manager/issues/425
-- In a rollout, Terminating machines count against the surge: a set waits until they are gone.

---@param missing integer
---@param set machineset
after("slowStartBatch", function(missing, set)
  local pool = cache.get("pool", set)
  if not pool then return end
  local machines, rolling = cache.list("machine", pool), false
  for _, machine in ipairs(machines) do
    rolling = rolling or machine.template ~= pool.template
  end
  if not rolling then return end

  local room = math.max(pool.replicas + pool.max_surge - #machines, 0)
  -- Only its own machines' events queue a set.
  if room < missing then requeue(set, "5s") end
  return math.min(missing, room)
end)
