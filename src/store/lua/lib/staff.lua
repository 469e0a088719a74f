-- Between a platform's clock and ours.
local CLOCK_SLACK = 2 * SECOND

-- Silences the bot from `from` on.
local function pause(c, from)
  c.paused_until = math.max(c.paused_until or 0, from + PAUSE)
  call('ZADD', key('paused'), stamp(), c.no)
  cancel_replies(c, true)
  needed_staff(c)
end

-- A view says what staff had in front of them when they acted: `shows(message)` and
-- `shows_flag(reason, raised)`. Whatever else there is stays waiting.

-- A console page, which showed the log up to the seq `seen`.
local function page_view(c, seen)
  local first_unseen = seen < c.next and read_event(c, math.max(seen, c.first))
  local shown_before = first_unseen and tonumber(string.match(first_unseen, '%d+')) or math.huge
  return {
    shows = function(message) return message.seq < seen end,
    shows_flag = function(_, raised) return raised < shown_before end,
  }
end

-- A platform's inbox, where someone sent a reply at `at`. A message of its last seconds came while they typed.
local function inbox_view(c, at)
  local shown_before = at - 5 * SECOND
  return {
    shows = function(message) return message.sent_at < shown_before end,
    shows_flag = function(reason, raised)
      if (c.last_heard or 0) >= shown_before then return raised < shown_before end
      -- It showed every message, however late a webhook raised the flag that says one waits.
      return raised <= at + CLOCK_SLACK or reason == FLAG_UNANSWERED or reason == FLAG_STANDBY
    end,
  }
end

-- Counts the messages in view as answered, also those that an unsent reply of the bot's would have answered.
-- A tap on a summary still waits for the bot, unless the customer is blocked.
local function take_messages(c, view)
  local function still_waits(message) return not view.shows(message) or is_tap(message) and not c.blocked end
  for _, message in ipairs(c.inbox) do
    if not still_waits(message) then remember(c, message.seq) end
  end
  c.inbox = filter(c.inbox, still_waits)
  for _, item in ipairs(c.outbox) do item.reads = item.reads and filter(item.reads, still_waits) end
end

local function staff_replied(c, view, at)
  take_messages(c, view)
  unflag(c, view.shows_flag)
  c.introduced, c.overflowed, c.tries = nil
  pause(c, at)
end
