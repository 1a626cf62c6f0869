-- A drain succeeds if there is no Node yet. One that joins later is open, and takes pods.
-- Cost: a read in each deletion, and up to 5 minutes for a machine whose node has not joined. No VM
-- is deleted while the target cluster is down.
local PATIENCE = 5 * 60

---@param machine machine
before("deleteVM", {has_node = true}, function(machine)
  local node, err = api.get("node", machine)
  if err == "NotFound" then
    local may_join = not next(machine.conditions) and now() - machine.deleted_at < PATIENCE
    if may_join and not machine.force_deletion and cloud.status(machine) ~= "NotFound" then return "5s" end
    return
  end
  if not node then return "5s" end
  if node.conditions.Terminating and not node.open then return end
  machine.deletion_step = "drain"
  machine.operation_state = "Processing"
  return done(api.update_status(machine))
end)
