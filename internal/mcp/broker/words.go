package broker

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/tabhand/tabhand/internal/text/plaintext"
)

// words splits text into lower-case words: at punctuation, at changes of script, and where the
// case changes, as in getHTTPStatus.
func words(text string) (found []string) {
	runes, start := []rune(norm.NFKC.String(text)), 0
	cut := func(end, next int) {
		if end > start {
			found = append(found, strings.ToLower(string(runes[start:end])))
		}
		start = next
	}
	for i, r := range runes {
		switch {
		case !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r):
			cut(i, i+1)
		case i > start && startsWord(runes, i):
			cut(i, i)
		}
	}
	cut(len(runes), 0)
	return found
}

func startsWord(runes []rune, i int) bool {
	before, r := runes[i-1], runes[i]
	if plaintext.IsUnspaced(before) != plaintext.IsUnspaced(r) {
		return true
	}
	// The "s" of "URLs" starts no word.
	lowerNext := i+2 < len(runes) && unicode.IsLower(runes[i+1]) && unicode.IsLower(runes[i+2])
	return unicode.IsUpper(r) && (!unicode.IsUpper(before) || lowerNext)
}

// singleWeight is what one character counts for beside a pair, in a script without spaces.
const singleWeight = 0.25

// terms calls found with each term of a text, and its weight.
func terms(text string, found func(term string, weight float64)) {
	for _, word := range words(text) {
		runes := []rune(word)
		if !plaintext.IsUnspaced(runes[0]) {
			if !isFiller(word) {
				found(stem(word), 1)
			}
			continue
		}
		for i, r := range runes {
			if !strings.ContainsRune("的了我你帮把请吗呢一个下是在和", r) {
				found(string(r), singleWeight)
			}
			if i > 0 {
				found(string(runes[i-1:i+1]), 1)
			}
		}
	}
}

func isFiller(word string) bool {
	switch word {
	case "a", "an", "the", "of", "to", "in", "on", "for", "and", "or", "is", "are", "it", "its", "this", "that", "with", "from", "by",
		"at", "as", "be", "i", "my", "me", "s", "please", "can", "do", "how", "what", "which", "want", "need", "some", "tool", "tools":
		return true
	}
	return false
}

// stem takes off the commonest English endings, so that "creates" and "creating" meet at "creat".
func stem(word string) string {
	const shortest = 3
	cut := func(ending string) bool {
		rest, ok := strings.CutSuffix(word, ending)
		if ok = ok && len(rest) >= shortest; ok {
			word = rest
		}
		return ok
	}
	if cut("ies") || cut("ied") {
		return word + "y"
	}
	if !strings.HasSuffix(word, "ss") && !strings.HasSuffix(word, "us") {
		cut("s")
	}
	_ = cut("ing") || cut("ed") || len(word) > 2*shortest && cut("ion") || cut("e")
	if last := len(word) - 1; last >= shortest && word[last] == word[last-1] && word[last] < unicode.MaxASCII && word[last] > '9' {
		return word[:last]
	}
	return word
}

// kindred holds, a line each, words that tools and people use for the same thing. Most servers are
// described in English alone, so this is also how a query in Chinese finds them.
const kindred = `create add new make 创建 新建 添加 新增 建立
delete remove erase 删除 移除 删掉
update edit modify change 修改 更新 编辑
get read fetch show view open 读取 获取 查看 打开
list 列出 列表
search find query lookup 搜索 查找 查询 搜寻
write save 写入 保存
send post 发送
move rename 移动 重命名
copy duplicate 复制
cancel 取消
run execute 运行 执行
download 下载
upload 上传
translate 翻译
merge 合并
close 关闭
order buy purchase 订单 下单 购买 点餐
book reserve 预订 预约
pay payment 支付 付款
refund 退款
invoice bill 发票 账单
price cost 价格 价钱
file 文件 檔案
directory folder dir 目录 文件夹
document doc 文档
image picture photo 图片 图像 照片
screenshot 截图
email mail 邮件
message 消息 短信
calendar schedule 日历 日程
event meeting appointment 会议 事件 日程
task todo 任务 待办
note 笔记
issue ticket bug 工单 缺陷
comment 评论
repository repo 仓库
branch 分支
commit 提交
database db sql 数据库
table spreadsheet sheet 表格
user account 用户 账户 账号
contact 联系人
customer 客户
weather forecast 天气
time 时间
date 日期
map route direction 地图 路线
address location 地址 位置
flight 航班 机票
hotel 酒店
food dish meal lunch dinner 外卖 午饭 午餐 晚饭 晚餐 菜品
restaurant 餐厅
page webpage 网页 页面
log 日志
status 状态
size 大小
sum total 求和 总和 相加
number 数字
environment env 环境`
