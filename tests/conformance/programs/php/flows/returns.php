<?php

function second($a, $b)
{
    return $b;
}

sink(second('fixed', source())); // flow
sink(second(source(), 'fixed')); // safe
