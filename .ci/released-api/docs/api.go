// The exported declarations of the released version. Never change them: .ci/api compares with them.

package docs

func RulePage(rule string) (string, bool) { panic(0) }
