-- Upstream goes on trying to create a VM for a Failed machine, for as long as that is preserved.
-- Cost: such a machine no longer recovers when the cloud does.
before("triggerCreationFlow", {phase = "Failed"}, function()
  return "10m"
end)
