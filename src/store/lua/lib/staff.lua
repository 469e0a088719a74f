local PAUSE = 30 * MINUTE

local function pause(c, from)
  c.paused_until = math.max(c.paused_until or 0, from + PAUSE)
  if not is_paused(c) then return end
  for _, item in ipairs(c.outbox) do
    if not item.by_staff then item.cancelled = true end
  end
end

-- A staff reply sent at `at` answers what came before it. An echo can be late, so not what came after.
local function staff_replied(c, at)
  local slack = 2 * SECOND -- between the platform's clock and ours
  c.inbox = filter(c.inbox, function(message)
    if message.sent_at > at then return true end
    remember(c, message.seq)
  end)
  unflag(c, function(_, since) return since <= at + slack end)
  c.introduced, c.overflowed, c.tries = nil
  pause(c, at)
end
