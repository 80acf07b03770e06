package rules

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/waitlint/waitlint/analyzer/model"
)

// serviceAdvice says how to reach a Service that is there and does not answer: it names the label by
// which the Service misses its pods, the ports that it has, or the target port that its pods lack.
// The port that is dialled is 0 where it is not known.
func serviceAdvice(run *model.Run, service *model.Object, dialled int) string {
	api, typed := service.API.(*corev1.Service)
	if !typed {
		return fmt.Sprintf("make %s select the pods that should answer", service)
	}
	var ports []string
	for _, port := range api.Spec.Ports {
		ports = append(ports, strconv.Itoa(int(port.Port)))
	}
	lacksPort := dialled != 0 && len(ports) > 0 && !slices.Contains(ports, strconv.Itoa(dialled))
	if lacksPort && api.Spec.ClusterIP != corev1.ClusterIPNone {
		return fmt.Sprintf("make the wait connect to port %s of %s", strings.Join(ports, " or "), service)
	}
	workload, differing := nearestPods(run, service, api.Spec.Selector)
	switch {
	case workload == nil:
		return fmt.Sprintf("give %s a selector that matches the pods that should answer", service)
	case len(differing) > 0:
		pod, _ := workload.Pod()
		key := differing[0]
		has := "lack that label"
		if value, labelled := pod.Labels[key]; labelled {
			has = fmt.Sprintf("have %s=%s", key, value)
		}
		return fmt.Sprintf("correct the selector of %s: it asks for %s=%s, and the pods of %s %s",
			service, key, api.Spec.Selector[key], workload, has)
	}
	return fmt.Sprintf("set the targetPort of %s to %s", service, declaredPorts(workload))
}

// declaredPorts words the ports of a workload as a Service could name them.
func declaredPorts(workload *model.Object) string {
	pod, _ := workload.Pod()
	var ports []string
	for _, container := range pod.Spec.Containers {
		for _, port := range container.Ports {
			ports = append(ports, cmp.Or(port.Name, strconv.Itoa(int(port.ContainerPort))))
		}
	}
	if len(ports) == 0 {
		return fmt.Sprintf("the number of the port on which %s listens", workload)
	}
	return fmt.Sprintf("%s, which %s declares", strings.Join(ports, " or "), workload)
}

// nearestPods returns the workload whose pods come nearest to a selector, and the keys in which they differ from it.
// Among equals, that is the one which has the Service's name.
func nearestPods(run *model.Run, service *model.Object, selector map[string]string) (*model.Object, []string) {
	var nearest *model.Object
	var fewest []string
	for _, event := range run.Timeline {
		pod, _ := event.Object.Pod()
		if pod == nil || event.Object.Kind == "Job" || event.Object.Namespace != service.Namespace {
			continue
		}
		differing := slices.DeleteFunc(slices.Sorted(maps.Keys(selector)), func(key string) bool {
			value, labelled := pod.Labels[key]
			return labelled && value == selector[key]
		})
		isNamesake := event.Object.Name == service.Name
		if len(differing) == len(selector) && !isNamesake {
			continue
		}
		if nearest == nil || len(differing) < len(fewest) || len(differing) == len(fewest) && isNamesake {
			nearest = event.Object
			fewest = differing
		}
	}
	return nearest, fewest
}
