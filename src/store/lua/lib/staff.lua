local PAUSE = 30 * MINUTE

-- Silences the bot from `from` on.
local function pause(c, from, answered_until)
  c.paused_until = math.max(c.paused_until or 0, from + PAUSE)
  call('ZADD', key('paused'), stamp(), c.no)
  cancel_replies(c, answered_until)
  needed_staff(c)
end

-- A staff reply sent at `at` answers what came before it. An echo can be late, so not what came after.
local function staff_replied(c, at)
  local slack = 2 * SECOND -- between the platform's clock and ours
  c.inbox = filter(c.inbox, function(message)
    if message.sent_at > at then return true end
    remember(c, message.seq)
  end)
  unflag(c, function(_, raised) return raised <= at + slack end)
  c.introduced, c.overflowed, c.tries = nil
  pause(c, at, at)
end
