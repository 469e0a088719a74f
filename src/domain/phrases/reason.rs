use serde::{Deserialize, Serialize};

use super::Parameter;
use crate::domain::{Channel, Language};

super::phrases! {
    /// Why something failed: the cause of a fault, of a failed send or of an apology.
    ///
    /// Stored English is read as the first line that fits it, so a line that fits more texts comes
    /// after those that fit fewer.
    pub enum Reason {
        // Meta's notices.
        PageWarnedWithoutReason => (
            "Meta đã cảnh cáo Trang, không nêu lý do",
            "Meta warned the Page: no reason was given"
        ),
        PageWarned { message: String } => (
            "Meta đã cảnh cáo Trang: {message}",
            "Meta warned the Page: {message}"
        ),
        PageBlockedWithoutReason => (
            "Meta đã chặn Trang, không nêu lý do",
            "Meta blocked the Page: no reason was given"
        ),
        PageBlocked { message: String } => (
            "Meta đã chặn Trang: {message}",
            "Meta blocked the Page: {message}"
        ),

        // What surrounds another reason.
        LastGoodStays { cause: Box<Reason> } => (
            "{cause}; bot vẫn dùng bản đọc được gần nhất",
            "{cause}; the last good version stays in use"
        ),
        CheckAppToo { cause: Box<Reason>, id: String, secret: String } => (
            "{cause}; hãy kiểm tra cả {id} và {secret}",
            "{cause}; check {id} and {secret} too"
        ),
        WithCode { cause: Box<Reason>, number: String } => (
            "{cause} (mã {number})",
            "{cause} (code {number})"
        ),
        WithStatus { cause: Box<Reason>, status: u16 } => (
            "{cause} (HTTP {status})",
            "{cause} (HTTP {status})"
        ),
        SubscriptionNotKept { cause: Box<Reason> } => (
            "không duy trì được đăng ký nhận tin của Trang: {cause}",
            "cannot keep up the Page's subscription: {cause}"
        ),
        OaTokenUnavailable { cause: Box<Reason> } => (
            "không lấy được mã truy cập của Zalo OA: {cause}",
            "cannot get Zalo OA's token: {cause}"
        ),
        UploadUnreadable { cause: Box<Reason> } => (
            "không đọc được đơn hàng đã tải lên: {cause}",
            "cannot read the uploaded orders: {cause}"
        ),
        InSheet { cause: Box<Reason> } => ("[orders.sheet] {cause}", "[orders.sheet] {cause}"),
        InRow { row: u64, cause: Box<Reason> } => ("dòng {row}: {cause}", "row {row}: {cause}"),
        InLine { path: String, line: u64, cause: Box<Reason> } => (
            "{path}, dòng {line}: {cause}",
            "{path}, line {line}: {cause}"
        ),

        // The outbox.
        StoppedDuringSend => ("bot bị dừng trong lúc gửi", "the process stopped during the send"),
        NoSendConfirmed => ("không lần gửi nào được xác nhận", "no send was confirmed"),
        WindowClosed => ("đã hết thời hạn được trả lời", "the reply window has closed"),
        ChannelNotSetUp => ("kênh này chưa được cài đặt", "this channel is not set up"),

        // Any platform.
        CannotConnect { platform: String, error: String } => (
            "không kết nối được tới {platform}: {error}",
            "cannot connect to {platform}: {error}"
        ),
        ConnectionBroke { platform: String, error: String } => (
            "kết nối tới {platform} bị ngắt: {error}",
            "the connection to {platform} broke: {error}"
        ),
        NoAnswerInTime { service: String } => (
            "{service} không phản hồi kịp",
            "{service} did not answer in time"
        ),
        GatewayGotNoAnswer { platform: String } => (
            "cổng kết nối của {platform} không nhận được phản hồi",
            "{platform}'s gateway got no answer"
        ),
        MalformedToken { platform: String } => (
            "mã truy cập hoặc địa chỉ của {platform} sai định dạng",
            "{platform}'s token or address is not well formed"
        ),
        UnreadableAnswer { platform: String } => (
            "{platform} trả về phản hồi không đọc được",
            "{platform} gave an answer that cannot be read"
        ),
        TokenOrAddressRefused { platform: String } => (
            "{platform} từ chối mã truy cập hoặc địa chỉ",
            "{platform} refused the token or address"
        ),
        SlowDown { platform: String } => (
            "{platform} yêu cầu gửi chậm lại",
            "{platform} asks to slow down"
        ),
        PassingFault { platform: String } => (
            "{platform} gặp sự cố tạm thời",
            "{platform} has a passing fault"
        ),
        PersonUnreachable { platform: String } => (
            "{platform} không gửi được tới người này",
            "{platform} cannot reach this person"
        ),
        TokenMismatch { platform: String, setting: String } => (
            "{platform} báo {setting} không khớp với mã truy cập",
            "{platform} does not match {setting} to the token"
        ),
        BankBadSignature { service: String, address: String } => (
            "thông báo chuyển khoản của {service} đến từ {address} sai chữ ký và bị bỏ; hãy kiểm tra khóa bí mật và đồng hồ máy chủ",
            "{service} transfers arrive from {address} with a bad signature and are dropped; check its secret and the server's clock"
        ),
        BadSignature { channel: Channel, address: String } => (
            "tin {channel} đến từ {address} sai chữ ký và bị bỏ; hãy kiểm tra khóa bí mật của kênh",
            "{channel} events arrive from {address} with a bad signature and are dropped; check its secret"
        ),
        PictureHasNoAddress { name: String } => (
            "không gửi được ảnh {name} vì máy chủ chưa đặt PUBLIC_URL",
            "the picture {name} cannot be sent, since the server has no PUBLIC_URL"
        ),
        PictureTooLarge { name: String, max_mb: u64, channel: Channel } => (
            "ảnh {name} lớn hơn {max_mb} MB, nên khách trên {channel} nhận đường dẫn thay cho ảnh",
            "the picture {name} is over {max_mb} MB, so {channel} customers get a link to it"
        ),

        // Meta.
        DeliveryUnknown { platform: String } => (
            "{platform} báo lỗi mà không cho biết tin đã đến hay chưa",
            "{platform} failed without saying whether it delivered"
        ),
        TokenLapsed { platform: String, setting: String } => (
            "{platform} không còn chấp nhận {setting}",
            "{platform} no longer accepts {setting}"
        ),
        NoReplyAfterADay { platform: String } => (
            "{platform} không cho trả lời sau 24 giờ",
            "{platform} allows no reply after 24 hours"
        ),
        LateReplyRefused => (
            "Meta từ chối câu trả lời sau 24 giờ; việc này cần ứng dụng Meta được duyệt tính năng Human Agent. Hãy trả lời trong hộp thư của Meta, hoặc chờ khách nhắn lại",
            "Meta refused this reply after 24 hours, which needs its approval of Human Agent for the app. Reply in Meta's own inbox, or wait for the customer to write"
        ),
        TemplateRefused => (
            "Meta từ chối mẫu tin trạng thái đơn. Hãy báo khách bằng cách khác, và nhờ chủ cửa hàng lưu lại trang Cửa hàng › Sau 24 giờ để kiểm tra mẫu",
            "Meta refused the order status template. Tell the customer another way, and have the owner save Shop › After 24 hours to check the template"
        ),
        TemplateNeedsPermission => (
            "mã truy cập Trang thiếu quyền pages_utility_messaging; hãy cấp quyền, tạo mã mới rồi dán vào Thiết lập › Messenger",
            "the Page's token lacks pages_utility_messaging; allow it, generate a new token and paste it under Setup › Messenger"
        ),
        TemplateInReview => (
            "Meta đang xét duyệt mẫu tin; hãy lưu lại sau vài phút",
            "Meta is still reviewing the template; save again in a few minutes"
        ),
        TemplateNotApproved => (
            "Meta không duyệt mẫu tin cho Trang này",
            "Meta has not approved the template for this Page"
        ),
        ThreadWithOtherApp { platform: String } => (
            "{platform} đã giao hội thoại này cho ứng dụng khác",
            "{platform} has given this thread to another app"
        ),
        CommentTakesNoReply => (
            "bình luận này đã được nhắn riêng, hoặc không còn nhắn riêng được",
            "this comment has had its private reply, or can no longer take one"
        ),
        CommentGone => (
            "bình luận hoặc bài viết đã bị xóa, hoặc Trang không xem được",
            "the comment or post is deleted, or the Page cannot see it"
        ),
        PageMessagingOff => ("Trang đang tắt tin nhắn", "the Page has messages turned off"),
        CommentsStopped { cause: Box<Reason> } => (
            "{cause}; bot ngừng xử lý bình luận trong một ngày",
            "{cause}; comments are left to staff for a day"
        ),
        PageRestricted { platform: String } => (
            "{platform} đã hạn chế Trang",
            "{platform} has restricted the Page"
        ),
        NeedsAppReview { platform: String } => (
            "{platform} yêu cầu ứng dụng qua bước xét duyệt (App Review)",
            "{platform} wants the app to pass App Review"
        ),
        PermissionMissing { platform: String } => (
            "{platform} báo thiếu quyền",
            "{platform} finds a permission missing"
        ),
        PageTokenUnfit { cause: Box<Reason> } => (
            "{cause}; hãy tạo mã dài hạn trong phần cài đặt Messenger của ứng dụng",
            "{cause}; generate a lasting one in the app's Messenger settings"
        ),
        PageTokenExpires { date: String } => (
            "MESSENGER_PAGE_TOKEN hết hạn ngày {date}",
            "MESSENGER_PAGE_TOKEN expires on {date}"
        ),
        PageTokenInvalid => (
            "MESSENGER_PAGE_TOKEN không hợp lệ",
            "MESSENGER_PAGE_TOKEN is not valid"
        ),
        PageTokenOfOtherPage => (
            "MESSENGER_PAGE_TOKEN không phải của Trang ghi trong MESSENGER_PAGE_ID",
            "MESSENGER_PAGE_TOKEN is not for the Page in MESSENGER_PAGE_ID"
        ),
        PageTokenCannotMessage => (
            "MESSENGER_PAGE_TOKEN thiếu quyền pages_messaging",
            "MESSENGER_PAGE_TOKEN lacks the pages_messaging permission"
        ),
        PageTokenLacks { permission: String } => (
            "MESSENGER_PAGE_TOKEN thiếu quyền {permission}",
            "MESSENGER_PAGE_TOKEN lacks the {permission} permission"
        ),

        // Instagram.
        InstagramAccessOff => (
            "Instagram đang tắt quyền truy cập tin nhắn; hãy bật “Cho phép truy cập tin nhắn” trong cài đặt của ứng dụng Instagram",
            "Instagram's message access is off; turn on “Allow access to messages” in the Instagram app's settings"
        ),
        InstagramNotLinked => (
            "tài khoản Instagram này không được liên kết với Trang",
            "this Instagram account is not linked to the Page"
        ),
        InstagramHasNoWebhook => (
            "ứng dụng Meta chưa có webhook cho tin nhắn Instagram; hãy thêm trong bảng điều khiển của ứng dụng",
            "the Meta app has no webhook for Instagram's messages; add it in the app's dashboard"
        ),

        // Zalo OA.
        OaMinuteLimit => (
            "Zalo OA đã hết lượt gọi trong phút này",
            "Zalo OA allows no more calls this minute"
        ),
        OaNoReplyNow => (
            "Zalo OA không cho trả lời vào lúc này",
            "Zalo OA allows no reply at this time"
        ),
        OaOutOfQuota => (
            "Zalo OA đã hết hạn mức hoặc số dư",
            "Zalo OA has run out of quota or credit"
        ),
        OaDisabled => ("Zalo OA đã bị khóa hoặc xóa", "Zalo OA is disabled or deleted"),
        OaAppInactive => (
            "Zalo OA báo ứng dụng chưa được kích hoạt",
            "Zalo OA finds the app inactive"
        ),
        OaPermissionMissing => (
            "Zalo OA chưa cấp quyền này cho ứng dụng",
            "Zalo OA has not given the app this permission"
        ),
        OaNeedsPlan => (
            "Zalo OA phải được xác thực và dùng gói có API",
            "Zalo OA must be verified and on a plan with the API"
        ),
        OaHasNoToken => (
            "Zalo OA chưa có mã truy cập: hãy kết nối ở trang Trạng thái",
            "Zalo OA has no token: connect it on the console's Status page"
        ),
        OaTokenRenewed => (
            "mã truy cập của Zalo OA vừa được làm mới",
            "Zalo OA's access token was renewed"
        ),
        OaTokenBeingRenewed => (
            "mã truy cập của Zalo OA đang được làm mới",
            "Zalo OA's token is still being renewed"
        ),
        OaRejectsNewTokens => (
            "Zalo OA từ chối cả mã truy cập mới: hãy kết nối lại ở trang Trạng thái",
            "Zalo OA rejects even new access tokens: connect it again on the console's Status page"
        ),
        RefreshTokenRefused => ("Zalo từ chối mã làm mới", "Zalo refused the refresh token"),
        AuthorisationRefused => (
            "Zalo từ chối lần cấp quyền này",
            "Zalo refused the authorisation"
        ),
        CheckSecretOrReconnect { cause: Box<Reason> } => (
            "{cause}: hãy kiểm tra ZALO_APP_SECRET, hoặc kết nối lại OA ở trang Trạng thái",
            "{cause}: check ZALO_APP_SECRET, or connect the OA again on the console's Status page"
        ),
        CheckSecretAndCallback { cause: Box<Reason> } => (
            "{cause}: hãy kiểm tra ZALO_APP_SECRET và Callback URL của ứng dụng",
            "{cause}: check ZALO_APP_SECRET, and the app's callback URL"
        ),

        // Zalo Bot.
        BotTokenRefused => (
            "Zalo Bot không chấp nhận ZALO_BOT_TOKEN",
            "Zalo Bot does not accept ZALO_BOT_TOKEN"
        ),
        BotTimedOut => ("Zalo Bot báo quá thời gian chờ", "Zalo Bot timed out"),
        BotOutOfQuota => ("Zalo Bot báo đã hết hạn mức", "Zalo Bot says that a quota is used up"),

        // The model.
        NoApiKey => (
            "chưa có khóa Claude, nên khách được chuyển cho nhân viên",
            "there is no Claude key yet, so customers go to staff"
        ),
        ApiUnreachable { error: String } => (
            "API không phản hồi: {error}",
            "the API did not answer: {error}"
        ),
        ApiAnswerUnreadable => (
            "không đọc được phản hồi của API",
            "the API's answer was unreadable"
        ),
        ApiBusy => ("API đang quá tải hoặc gặp sự cố", "the API is busy or failing"),
        ApiRefusedRequest => ("API từ chối yêu cầu", "the API refused the request"),
        ModelTakesNoSuchFile => (
            "mô hình không đọc được loại tệp này",
            "the model cannot read this kind of file"
        ),
        ContextTooSmall => (
            "yêu cầu dài hơn ngữ cảnh của mô hình; hãy tăng --ctx-size ở máy chủ của mô hình",
            "the request does not fit the model's context; raise --ctx-size at its server"
        ),
        ApiExplainedRefusal { status: u16, message: String } => (
            "API từ chối yêu cầu (HTTP {status}): {message}",
            "the API refused the request (HTTP {status}): {message}"
        ),
        ApiRefusedCall => ("API từ chối lần gọi này", "the API refused the call"),
        ApiRefusedKey => (
            "API từ chối khóa, có thể khóa đã hết hạn; hãy kiểm tra ANTHROPIC_API_KEY",
            "the API refused the key, which may have expired; check ANTHROPIC_API_KEY"
        ),
        NoSuchModel => (
            "không có mô hình hoặc workspace này; hãy kiểm tra MODEL, ANTHROPIC_WORKSPACE_ID và ANTHROPIC_BASE_URL",
            "no such model or workspace; check MODEL, ANTHROPIC_WORKSPACE_ID and ANTHROPIC_BASE_URL"
        ),
        FallbackRefusedKey => (
            "máy chủ của mô hình dự phòng từ chối khóa; hãy kiểm tra FALLBACK_API_KEY",
            "the fallback's server refused the key; check FALLBACK_API_KEY"
        ),
        NoModelAtServer { model: String, address: String } => (
            "máy chủ không có mô hình này hoặc không có Messages API; hãy kiểm tra {model} và {address}",
            "the server has no such model, or no Messages API; check {model} and {address}"
        ),
        ProviderNeedsPayment => (
            "tài khoản ở nhà cung cấp mô hình đã hết số dư hoặc cần được thanh toán",
            "the account with the model's provider is out of credit, or needs payment"
        ),
        WorkspaceNeeded => (
            "hãy đặt ANTHROPIC_WORKSPACE_ID là mã workspace của khóa",
            "set ANTHROPIC_WORKSPACE_ID to the id of the key's workspace"
        ),
        PaymentNeeded => (
            "tài khoản Anthropic cần được thanh toán",
            "the Anthropic account needs payment"
        ),
        SpendLimitReached => (
            "tài khoản Anthropic đã chạm hạn mức chi tiêu; hãy nâng hạn mức",
            "the Anthropic account's spend limit is reached; raise it"
        ),
        OutOfCredit => (
            "tài khoản Anthropic đã hết số dư; hãy nạp thêm",
            "the Anthropic account's credit has run out; buy more"
        ),
        OrganisationOnHold => (
            "Anthropic đã tạm khóa tổ chức này; hãy xem trang quản lý của Anthropic",
            "Anthropic has put the organisation on hold; see its console"
        ),
        BudgetSpent => (
            "đã dùng hết DAILY_BUDGET_USD của hôm nay; khách được chuyển cho nhân viên",
            "today's DAILY_BUDGET_USD is spent; customers go to staff"
        ),

        MayBeReceipt => (
            "ảnh có thể là biên lai chuyển khoản, nên bot không xem",
            "the photo may be a transfer's receipt, so the bot did not look at it"
        ),

        // A turn that ends in an apology.
        TurnKeptFailing => ("bot thử trả lời nhiều lần đều lỗi", "the turn kept failing"),
        AnswerHadNoText => (
            "câu trả lời của mô hình không có nội dung",
            "the model's answer had no text"
        ),
        ModelRefused => ("mô hình từ chối trả lời", "the model refused"),
        OutOfTurns => (
            "mô hình không trả lời sau MAX_TURNS lần gọi",
            "the model gave no answer within MAX_TURNS calls"
        ),
        UnknownStop => ("mô hình dừng không rõ lý do", "the model stopped for an unknown reason"),
        UnfoundedClaim => (
            "mô hình nói về đơn hàng một điều mà hệ thống không ghi nhận, nên câu trả lời không được gửi",
            "the model said something of an order that the records do not show, so its reply was not sent"
        ),
        AnswerUnwanted => ("không còn cần câu trả lời này", "the answer is no longer wanted"),

        // An order system over HTTP.
        RequestFailed { error: String } => (
            "yêu cầu không thành công: {error}",
            "the request failed: {error}"
        ),
        NoAnswerWithin { seconds: u64 } => (
            "không có phản hồi trong {seconds} giây",
            "no answer came within {seconds} seconds"
        ),
        AnswerStatus { status: u16 } => (
            "phản hồi là HTTP {status}",
            "the answer was HTTP {status}"
        ),
        AnswerIsError => ("phản hồi báo lỗi", "the answer is an error"),
        CheckKey { cause: Box<Reason> } => (
            "{cause}; hãy kiểm tra khóa và quyền đọc của khóa",
            "{cause}; check the key, and what it may read"
        ),
        CheckAddress { cause: Box<Reason> } => (
            "{cause}; hãy kiểm tra địa chỉ",
            "{cause}; check the address"
        ),
        AnswerTooLarge { max_mib: usize } => (
            "phản hồi lớn hơn {max_mib} MiB",
            "the answer is larger than {max_mib} MiB"
        ),
        AnswerNotJson => (
            "phản hồi không phải dạng JSON cần có",
            "the answer is not the JSON expected"
        ),
        AnswerLacksOrders => (
            "phản hồi không có đơn hàng ở chỗ orders_at chỉ tới",
            "the answer has no orders where orders_at points"
        ),
        AnswerLacksField { field: String } => (
            "phản hồi không có {field}",
            "the answer has no {field}"
        ),

        // The settings of a source of orders or products.
        NotAVariableName => (
            "hãy ghi tên biến bằng chữ in hoa, và đặt giá trị của nó trong .env",
            "give a variable's name in capitals, and put its value in .env"
        ),
        VariableUnset { name: String } => (
            "hãy đặt {name} trong .env hoặc biến môi trường, rồi khởi động lại shopbot",
            "set {name} in .env or the environment, then start shopbot again"
        ),
        NotAnHttpUrl { setting: String } => (
            "{setting} phải là địa chỉ http:// hoặc https://",
            "{setting} must be an http:// or https:// URL"
        ),
        UrlHoldsSecret { setting: String } => (
            "{setting} không được chứa tham số, tên đăng nhập hay mật khẩu; hãy để khóa bí mật trong .env",
            "{setting} must hold no query, user or password; keep secrets in .env"
        ),
        PollTooOften { min: u64 } => (
            "poll_seconds phải từ {min} trở lên",
            "poll_seconds must be at least {min}"
        ),
        NotAKeyFile { name: String } => (
            "{name} phải là đường dẫn tới khóa JSON của tài khoản dịch vụ",
            "{name} must be the path of a service account's JSON key"
        ),
        GidNotANumber => (
            "gid trong địa chỉ bảng tính phải là số; hãy dán lại địa chỉ",
            "the gid in the sheet's address must be a number; paste the address again"
        ),

        // KiotViet.
        NotARetailer => (
            "retailer phải là tên gian hàng, tức phần đứng trước .kiotviet.vn trong địa chỉ",
            "retailer must be the shop's name, as it stands before .kiotviet.vn in its address"
        ),
        KiotVietRefusedClient => (
            "KiotViet từ chối Client ID hoặc mã bảo mật; hãy kiểm tra cả hai, và lưu ý KiotViet FnB chưa được hỗ trợ",
            "KiotViet refused the client id or secret; check both, and note that KiotViet F&B is not supported"
        ),
        KiotVietRefusedShop => (
            "KiotViet không cho đọc gian hàng này; hãy kiểm tra retailer và xem kết nối API đã bật chưa",
            "KiotViet denies access to this shop; check retailer, and that its API connection is on"
        ),
        KiotVietRateLimit => (
            "gian hàng đã hết lượt gọi API của KiotViet trong giờ này",
            "the shop has used up this hour's calls to KiotViet"
        ),
        NoSuchBranch { branches: String } => (
            "không có chi nhánh này; branch phải là một trong: {branches}",
            "there is no such branch; set branch to one of: {branches}"
        ),
        PagesShifted => (
            "danh sách hàng hóa thay đổi trong lúc đọc",
            "the list of products changed while it was being read"
        ),
        TooManyItems { max: usize } => (
            "danh sách có hơn {max} hàng hóa",
            "the list has more than {max} products"
        ),

        // A database.
        DatabaseUnreachable { error: String } => (
            "không kết nối được tới cơ sở dữ liệu: {error}",
            "the database cannot be reached: {error}"
        ),
        DatabaseBusy => (
            "cơ sở dữ liệu không kết nối được hoặc đang quá tải",
            "the database cannot be reached, or is too busy"
        ),
        DatabaseTlsFailed => (
            "không thiết lập được TLS với cơ sở dữ liệu",
            "the TLS handshake with the database failed"
        ),
        DatabaseAnswerUnreadable => (
            "không hiểu được phản hồi của cơ sở dữ liệu",
            "the database's answer was not understood"
        ),
        DatabaseRefusedUser => (
            "cơ sở dữ liệu từ chối tên đăng nhập hoặc mật khẩu",
            "the database refused the user or the password"
        ),
        NoSuchDatabase => (
            "không có cơ sở dữ liệu này, hoặc không mở được",
            "there is no such database, or it cannot be opened"
        ),
        QueryWrites => (
            "câu truy vấn muốn ghi, nhưng phiên này chỉ được đọc",
            "the query tries to write, and the session is read-only"
        ),
        QueryTooSlow => ("câu truy vấn chạy quá lâu", "the query took too long"),
        QueryRefused { number: String } => (
            "cơ sở dữ liệu từ chối câu truy vấn với mã {number}",
            "the database refused the query with code {number}"
        ),
        TooManyRows { max: usize } => (
            "kết quả có hơn {max} dòng; hãy xếp đơn mới nhất lên đầu và thêm LIMIT",
            "more than {max} rows came; put the newest first, with a LIMIT"
        ),

        // A Google Sheet, or a file.
        GoogleUnreachable => (
            "không kết nối được tới Google, hoặc Google từ chối khóa của tài khoản dịch vụ",
            "Google cannot be reached, or refused the service account's key"
        ),
        SheetNotReadYet => ("chưa đọc được bảng tính lần nào", "the sheet has not been read yet"),
        SheetIsExcel => (
            "đây là tệp Excel chỉ được mở trong Google Trang tính; hãy chọn Tệp > Lưu dưới dạng Google Trang tính, rồi chia sẻ bảng tính mới và dùng địa chỉ của nó",
            "this is an Excel file that is only opened in Sheets; choose File > Save as Google Sheets, then share the new sheet and use its address"
        ),
        SheetBadRequest => (
            "phản hồi là HTTP 400; hãy kiểm tra id và tab, và xem đây có phải tệp Excel không",
            "the answer was HTTP 400; check id and tab, and that this is not an Excel file"
        ),
        NoTabOfName => (
            "bảng tính không có trang nào tên như vậy; hãy kiểm tra tab",
            "the sheet has no tab of that name; check tab"
        ),
        NoTabOfGid => (
            "không trang nào có gid ghi trong địa chỉ bảng tính; hãy mở trang cần đọc rồi dán địa chỉ của trang đó",
            "no tab has the gid in the sheet's address; open the tab to be read and paste its address"
        ),
        TableFlaw { words: Bilingual } => ("{words}", "{words}"),
        ReadingInterrupted => ("việc đọc bị gián đoạn", "reading was interrupted"),

        // Alerts and storage.
        AlertUrlAnswered { status: String } => (
            "ALERT_URL trả về {status}",
            "ALERT_URL answered {status}"
        ),
        PushServiceAnswered { status: String } => (
            "dịch vụ thông báo trả về {status}",
            "the push service answered {status}"
        ),
        SubscriptionEnded => (
            "trình duyệt đã ngừng nhận thông báo; hãy bật lại trên thiết bị đó",
            "the browser has stopped taking notifications; turn them on again there"
        ),
        TelegramAnswered { answer: String } => (
            "Telegram trả về {answer}",
            "Telegram answered {answer}"
        ),
        Redis { error: String } => ("Redis: {error}", "Redis: {error}"),
        DataUnreadable => (
            "Redis chứa dữ liệu mà phiên bản này không đọc được",
            "Redis holds data that this build cannot read"
        ),
        NewerLayout { found: u32, known: u32 } => (
            "dữ liệu được lưu theo cấu trúc phiên bản {found}, còn shopbot này chỉ biết phiên bản {known}; hãy nâng cấp shopbot",
            "the stored data has layout version {found}, and this shopbot knows only {known}; upgrade shopbot"
        ),
        NoRoomForBackup { reserve_mib: u64 } => (
            "ổ đĩa không đủ chỗ cho bản sao lưu, vì phải chừa {reserve_mib} MiB cho tin nhắn",
            "the disk has no room for a backup beside the {reserve_mib} MiB that are left free for messages"
        ),
        BackupFailed { error: String } => (
            "không sao lưu được vào DATA_DIR/backups: {error}",
            "cannot back up to DATA_DIR/backups: {error}"
        ),
        DiskFull { folder: String } => (
            "ổ đĩa chứa {folder} đã đầy",
            "the disk that holds {folder} is full"
        ),
        DiskSpace { folder: String, free_mib: u64, total_mib: u64 } => (
            "ổ đĩa chứa {folder} còn trống {free_mib} trên {total_mib} MiB",
            "the disk that holds {folder} has {free_mib} MiB free of {total_mib}"
        ),
        RedisNearMaxmemory { used_mib: u64, max_mib: u64 } => (
            "Redis đang dùng {used_mib} MiB, còn maxmemory là {max_mib} MiB",
            "Redis uses {used_mib} MiB, and its maxmemory is {max_mib} MiB"
        ),
        RedisFillsMachine { used_mib: u64, max_mib: u64 } => (
            "Redis đang dùng {used_mib} MiB, còn máy chạy Redis có {max_mib} MiB bộ nhớ",
            "Redis uses {used_mib} MiB, and its machine's memory is {max_mib} MiB"
        ),
        NoReplica => (
            "không có bản sao nào đang theo kịp máy Redis chính",
            "no replica is following the Redis primary"
        ),
        ReplicasSlow { timeout_ms: u64 } => (
            "không bản sao Redis nào xác nhận dữ liệu trong {timeout_ms} ms",
            "no Redis replica confirms a write within {timeout_ms} ms"
        ),
        MachineLowOnMemory { free_mib: u64, total_mib: u64 } => (
            "máy này còn trống {free_mib} trên {total_mib} MiB bộ nhớ",
            "this machine has {free_mib} MiB of memory free of {total_mib}"
        ),

        // These fit almost any text.
        RequestRefused { service: String } => (
            "{service} từ chối yêu cầu",
            "{service} refused the request"
        ),
        At { place: String, cause: Box<Reason> } => ("{place}: {cause}", "{place}: {cause}"),
        Both { first: Box<Reason>, second: Box<Reason> } => (
            "{first}; {second}",
            "{first}; {second}"
        ),
    }
}

/// A cause that its own module has worded already.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Bilingual {
    pub vi: String,
    pub en: String,
}

impl Reason {
    /// With a platform's error code.
    pub fn with_code(self, code: impl ToString) -> Self {
        Self::WithCode { cause: self.into(), number: code.to_string() }
    }

    /// With an HTTP status.
    pub fn with_status(self, status: u16) -> Self {
        Self::WithStatus { cause: self.into(), status }
    }

    /// After the file or setting that it is about.
    pub fn at(self, place: impl ToString) -> Self {
        Self::At { place: place.to_string(), cause: self.into() }
    }
}

impl Parameter for Box<Reason> {
    fn words(&self, language: Language) -> String {
        Reason::words(self, language)
    }

    fn read(text: &str) -> Option<Self> {
        Some(Reason::Text(text.to_owned()).into())
    }
}

impl Parameter for Bilingual {
    fn words(&self, language: Language) -> String {
        language.pick(&self.vi, &self.en).clone()
    }

    fn read(_: &str) -> Option<Self> {
        None
    }
}
