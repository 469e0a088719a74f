-- Logs a turn's events so far, and says whether its answer is still wanted.
local c, held, fresh = leased()
if not held then return outcome('lease_lost') end
local superseded = is_superseded(c, args.reads)
if fresh then record(c, args.entries, superseded) end
save(c)
return outcome(superseded and 'superseded' or 'wanted')
