-- Only the newest set gets the scaler time, so an old one keeps a marked machine until its turn.

---@param err Error?
---@param pool pool
after("reconcileClusterMachineDeployment", function(err, pool)
  for _, set in ipairs(err and {} or cache.list("machineset", pool)) do
    local marked, others = 0, 0
    for _, machine in ipairs(set.template ~= pool.template and cache.list("machine", set) or {}) do
      if machine.marked_at and machine.priority == 1 and not machine.deleting then
        marked = marked + 1
      elseif not machine.deleting then
        others = others + 1
      end
    end
    if marked > 0 and others < set.replicas then
      set.replicas = others
      err = api.update(set) or err
    end
  end
  return err
end)
