-- Says which of a webhook's echoes are those of private replies. A reply whose send had no clear outcome has
-- then arrived.
local are_ours = {}
for index, echo in ipairs(args.echoes) do
  local id = echo.comment or call('GET', mark_key('echo', channel_of(echo.customer), echo.text))
  local comment = id and load_comment(id)
  -- Several people may be sent the same words, so those alone do not say whose reply it is.
  local is_its_reply = comment and comment.reply and (echo.comment or chat_of(comment) == echo.customer)
  if is_its_reply then
    reply_arrived(comment, echo.customer, echo.message_id)
    save_comment(comment)
  end
  are_ours[index] = id and true or false
end
return encode(are_ours)
