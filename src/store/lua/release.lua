-- Gives a lease up early. Unanswered messages come up again after `args.wait_ms`.
local c, held = leased()
if held then
  c.lease, c.op, c.retry_at = nil, nil, now + args.wait_ms
  schedule(c)
  save(c)
end
return outcome('done')
