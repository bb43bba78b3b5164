package blog

import "github.com/tabhand/tabhand/bridge/protocol"

// Sample is the post that the demo publishes.
func Sample() Post {
	return Post{
		Title: "《AI 自动化测试实战》",
		Body: "把任务交给 AI，它在你已登录的浏览器里完成，再带回结果、网址和截图。\n\n" +
			"Nobody typed this post. An MCP client handed the task to tabhand, and a real browser did the rest.",
		Tags: []string{"AI", "测试"},
	}
}

// SignInSteps sign in to the blog at the origin.
func SignInSteps(origin string) []protocol.Step {
	return []protocol.Step{
		{Do: protocol.Navigate, URL: origin + "/signin"},
		{Do: protocol.Type, Target: "Username", Text: new(Username)},
		{Do: protocol.Type, Target: "Password", Text: new(Password)},
		{Do: protocol.Click, Target: `button "Sign in"`},
	}
}

// PublishSteps publish the post, from any page of the blog, once signed in.
func PublishSteps(post Post) []protocol.Step {
	steps := []protocol.Step{
		{Do: protocol.Click, Target: `link "Write a post"`},
		{Do: protocol.Type, Target: "Title", Text: &post.Title},
		{Do: protocol.Type, Target: "Body", Text: &post.Body},
	}
	for _, tag := range post.Tags {
		steps = append(steps, protocol.Step{Do: protocol.Type, Target: "Tags", Text: &tag, Submit: true})
	}
	return append(steps,
		protocol.Step{Do: protocol.Click, Target: `button "Publish"`},
		protocol.Step{Do: protocol.Wait, Text: new("Your post is live")},
	)
}
