-- The patch has all labels of the cached set, and so brings back a freeze that has just been lifted.
before("MachineSets.Patch", {within = "labelMachineSets", scale_up_disabled = true}, function()
  return done()
end)
